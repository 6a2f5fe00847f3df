// The page's plots. Points that would fall on the same spot are drawn once.
"use strict";

// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
const GUIDE = { borderColor: "#566072", backgroundColor: "transparent", borderDash: [5, 4], pointRadius: 0 };
const MAX_LINE_POINTS = 1000;
const SPOTS_PER_DECADE = 30;

function lineStyle(index) {
  const colour = COLOURS[index % COLOURS.length];
  const dash = 2 * Math.floor(index / COLOURS.length);
  return { borderColor: colour, backgroundColor: colour, borderDash: dash ? [dash, 2] : [] };
}

const axis = (type, text, more) => ({ type, title: { display: true, text }, ...more });

// The more decades an axis spans, the fewer leading digits get a label.
function logLabel(value) {
  const decades = Math.log10(this.max / this.min);
  const wanted = decades > 3 ? /^1e/ : decades > 1 ? /^[125]e/ : /^/;
  return wanted.test(value.toExponential()) ? threeDigits.format(value) : null;
}

const logAxis = (text, more) =>
  axis("logarithmic", text, { ticks: { maxRotation: 0, callback: logLabel }, ...more });

function draw(id, datasets, x, y, describe) {
  Chart.getChart(id)?.destroy();
  new Chart(id, {
    type: "scatter",
    data: { datasets },
    options: {
      animation: false,
      parsing: false,
      maintainAspectRatio: false,
      elements: { line: { borderWidth: 2 } },
      interaction: { mode: "nearest", intersect: false },
      scales: { x, y },
      plugins: {
        legend: { labels: { boxWidth: 20, boxHeight: 2 } },
        tooltip: { callbacks: { label: ({ raw, dataset }) => describe(raw, dataset.label) } },
      },
    },
  });
}

function quantilePoints(series, measure) {
  const values = sortedValues(solvedIn(series), measure);
  const stride = Math.ceil(values.length / MAX_LINE_POINTS);
  const points = [];
  for (let count = values.length; count > 0; count -= stride) {
    points.push({ x: count, y: Math.max(values[count - 1], SHORTEST_S) });
  }
  return points.reverse();
}

function drawQuantiles(id, all, measure, title, unit) {
  const datasets = withVirtualBest(all, measure).map((series, index) => ({
    label: series.name,
    data: quantilePoints(series, measure),
    showLine: true,
    pointRadius: series.runs.size > 50 ? 0 : 2,
    ...(series.isVirtual ? GUIDE : lineStyle(index)),
  }));
  draw(id, datasets, axis("linear", "tasks solved", { min: 0, ticks: { precision: 0 } }),
       logAxis(`${title} (${unit})`),
       ({ x, y }, name) => `${name}: ${x} within ${threeDigits.format(y)} ${unit}`);
}

function oneForEachSpot(points) {
  const spot = (value) => Math.round(Math.log10(value) * SPOTS_PER_DECADE);
  return [...new Map(points.map((point) => [`${spot(point.x)} ${spot(point.y)}`, point])).values()];
}

// A task that only one side solved lies on the other's far edge.
function drawScatter(across, up, measure) {
  const pairs = [...across.runs.values()].map((run) => [run, up.runs.get(run.id)])
    .filter(([one, other]) => other !== undefined && (one.isSolved || other.isSolved));
  const times = pairs.flat().filter((run) => run.isSolved).map((run) => timeOf(run, measure));
  const min = times.reduce((one, other) => Math.min(one, other), times[0] ?? 1) / 1.5;
  const edge = times.reduce((one, other) => Math.max(one, other), min) * 2;
  const place = (run) => (run.isSolved ? timeOf(run, measure) : edge);
  const points = pairs.map(([one, other]) => ({ x: place(one), y: place(other), run: one }));
  const isOnEdge = ({ x, y }) => x === edge || y === edge;
  const shown = (time) => (time === edge ? "unsolved" : `${threeDigits.format(time)} s`);
  const range = { min, max: edge * 1.3 };
  draw("scatter-plot", [
    { label: "both solved", data: oneForEachSpot(points.filter((point) => !isOnEdge(point))),
      backgroundColor: `${COLOURS[0]}80`, borderWidth: 0 },
    { label: "one solved", data: oneForEachSpot(points.filter(isOnEdge)), pointStyle: "crossRot", ...lineStyle(1) },
    { label: "equal", data: [{ x: min, y: min }, { x: edge, y: edge }], showLine: true, ...GUIDE },
  ], logAxis(`${across.name} (s)`, range), logAxis(`${up.name} (s)`, range),
  ({ x, y, run }, name) => (run ? `${run.task}, ${run.property}: ${shown(x)}, ${shown(y)}` : name));
  byId("scatter-summary").textContent =
    `${across.name} is ahead on ${points.filter(({ x, y }) => x < y).length} tasks, ` +
    `and ${up.name} on ${points.filter(({ x, y }) => y < x).length}.`;
}

function drawSpeedups(families) {
  const datasets = families.map((members, index) => ({
    label: `over ${members[0].name}`,
    data: members.filter(({ tasks }) => tasks > 0).map(({ workers, speedup }) => ({ x: workers, y: speedup })),
    showLine: true,
    ...lineStyle(index),
  }));
  const counts = distinct(families.flat().map(({ workers }) => workers)).sort((one, other) => one - other);
  const ideal = counts.map((workers) => ({ x: workers, y: workers / counts[0] }));
  draw("speedup-plot", [...datasets, { label: "linear", data: ideal, showLine: true, ...GUIDE }],
       axis("logarithmic", "workers", {
         min: counts[0],
         max: counts.at(-1),
         afterBuildTicks: (scale) => { scale.ticks = counts.map((value) => ({ value })); },
         ticks: { callback: String },
       }),
       logAxis("speed-up"), ({ x, y }, name) => `${name}: ${threeDigits.format(y)} times with ${x} workers`);
}
