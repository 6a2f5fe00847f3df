// The results that page.c put into the page, and the figures that follow from them.
"use strict";

const readJson = (name) => JSON.parse(document.getElementById(`${name}-json`).textContent);

const setups = readJson("setups");
const scores = readJson("scores");
const runs = readRuns();

const MEASURES = { wall: "wall time", cpu: "CPU time of all workers", winnerCpu: "CPU time of the winner" };
const SHORTEST_S = 1e-4; // a logarithmic axis and a ratio cannot take 0

function readRuns() {
  const texts = readJson("texts");
  const rows = readJson("rows");
  const skipped = commonFolder(rows.map((row) => texts[row[0]])).length;
  return rows.map(([task, property, category, verdict, expected, error, strategy, link, status,
                    setup, repeat, isTypical, wall, cpu, winnerCpu, memory]) => ({
    id: task * texts.length + property, // the same for one task in all setups
    task: texts[task].slice(skipped),
    property: texts[property],
    category: texts[category],
    verdict: texts[verdict],
    expected: texts[expected],
    error: texts[error],
    strategy: texts[strategy],
    link: texts[link],
    status: texts[status],
    configuration: setups[setup].name,
    setup,
    repeat,
    isTypical,
    isSolved: texts[status] === "right" || texts[status] === "unscored",
    wall: wall / 1e6,
    cpu: cpu / 1e6,
    winnerCpu: winnerCpu / 1e6,
    memory: memory / 1e6,
  }));
}

function commonFolder(paths) {
  let folder = paths[0].replace(/[^/]*$/, "");
  for (const path of paths) {
    while (!path.startsWith(folder)) folder = folder.replace(/[^/]*\/$/, "");
  }
  return folder;
}

const distinct = (values) => [...new Set(values)].sort();
const solvedIn = (series) => [...series.runs.values()].filter((run) => run.isSolved);
const sortedValues = (list, measure) => Float64Array.from(list, (run) => run[measure]).sort();
const timeOf = (run, measure) => Math.max(run[measure], SHORTEST_S);

function countBy(list, keyOf) {
  const counts = new Map();
  for (const item of list) counts.set(keyOf(item), (counts.get(keyOf(item)) ?? 0) + 1);
  return counts;
}

// A series is a setup with `runs`, a map from each task's id to its typical run.
function seriesOf(selected) {
  const all = setups.map((setup) => ({ ...setup, runs: new Map() }));
  for (const run of selected) {
    if (run.isTypical) all[run.setup].runs.set(run.id, run);
  }
  return all;
}

function withVirtualBest(all, measure) {
  if (all.length === 1) return all;
  const best = new Map();
  const cost = (run) => (run.isSolved ? run[measure] : Infinity);
  for (const series of all) {
    for (const [id, run] of series.runs) {
      if (!best.has(id) || cost(run) < cost(best.get(id))) best.set(id, run);
    }
  }
  return [...all, { name: "virtual best", runs: best, isVirtual: true }];
}

// For each family of setups with several numbers of workers: the speed-ups over its smallest.
function speedupsOf(all, measure) {
  return distinct(all.map((series) => series.family))
    .map((family) => all.filter((series) => series.family === family && series.workers > 0))
    .filter((members) => distinct(members.map((series) => series.workers)).length > 1)
    .map((members) => {
      members.sort((one, other) => one.workers - other.workers);
      const common = solvedIn(members[0])
        .filter((run) => members.every((series) => series.runs.get(run.id)?.isSolved));
      const logRatio = (run, series) =>
        Math.log(timeOf(run, measure) / timeOf(series.runs.get(run.id), measure));
      return members.map((series) => ({
        name: series.name,
        workers: series.workers,
        tasks: common.length,
        speedup: Math.exp(common.reduce((sum, run) => sum + logRatio(run, series), 0) / common.length),
      }));
    });
}
