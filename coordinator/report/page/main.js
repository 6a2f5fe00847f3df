// Connects the controls to the tables and plots.
"use strict";

const categories = distinct(runs.map((run) => run.category));
const statuses = distinct(runs.map((run) => run.status));
let selected = []; // the runs of the chosen category
let allSeries = [];

function offer(id, labels, chosenIndex = 0) {
  for (const label of labels) byId(id).add(new Option(label));
  byId(id).selectedIndex = chosenIndex;
}

const choice = (id, values) => values[byId(id).selectedIndex];
const chosenMeasure = () => choice("measure", Object.keys(MEASURES));

function updateRuns() {
  runTable.select(selected, byId("filter").value, choice("status", [null, ...statuses]));
}

function updateScore() {
  const { columns, lines } = choice("setup", scores);
  fillTable("score", columns, lines);
  showWinners(choice("setup", allSeries), byId("grain").value);
}

function updateScatter() {
  const series = withVirtualBest(allSeries, chosenMeasure());
  byId("scatter-section").hidden = series.length === 1;
  if (series.length > 1) drawScatter(choice("across", series), choice("up", series), chosenMeasure());
}

function updateTimes() {
  const measure = chosenMeasure();
  const families = speedupsOf(allSeries, measure);
  showOverview(allSeries, measure);
  drawQuantiles("time-plot", allSeries, measure, MEASURES[measure], "s");
  updateScatter();
  byId("speedup-section").hidden = families.length === 0;
  if (families.length > 0) {
    drawSpeedups(families);
    showSpeedupTable(families);
  }
}

function updateAll() {
  const category = choice("category", [null, ...categories]);
  selected = runs.filter((run) => category === null || run.category === category);
  allSeries = seriesOf(selected);
  const wrong = selected.filter((run) => run.status === "wrong").length;
  byId("headline").textContent = `${selected.length} runs, ${wrong} wrong`;
  byId("headline").className = wrong > 0 ? "wrong" : "";
  updateTimes();
  drawQuantiles("memory-plot", allSeries, "memory", "peak memory", "MB");
  updateScore();
  updateRuns();
}

function start() {
  const names = setups.map((setup) => setup.name);
  offer("category", ["all", ...categories]);
  offer("status", ["all", ...statuses]);
  offer("measure", Object.values(MEASURES));
  offer("setup", names);
  offer("across", [...names, "virtual best"]);
  offer("up", [...names, "virtual best"], names.length - 1);
  const updates = {
    category: updateAll, measure: updateTimes, across: updateScatter, up: updateScatter,
    setup: updateScore, grain: updateScore, filter: updateRuns, status: updateRuns,
  };
  for (const [id, update] of Object.entries(updates)) byId(id).oninput = update;
  byId("previous").onclick = () => runTable.showFrom(runTable.first - PAGE_ROWS);
  byId("next").onclick = () => runTable.showFrom(runTable.first + PAGE_ROWS);
  updateAll();
}

start();
