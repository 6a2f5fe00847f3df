// The page's tables. Text from the results enters the document only as text nodes.
"use strict";

const PAGE_ROWS = 100;
const byId = (id) => document.getElementById(id);
const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Wraps a measured value, to be rounded where a count is not.
const figure = (value) => ({ figure: Number.isFinite(value) ? threeDigits.format(value) : "" });
const isNumeric = (value) => typeof value === "number" || value?.figure !== undefined;

function fillTable(id, titles, lines) {
  const cell = (tag, value, column) =>
    element(tag, { className: isNumeric(lines[0]?.[column]) ? "number" : "" }, value.figure ?? value);
  const row = (tag, values) => element("tr", {}, ...values.map((value, column) => cell(tag, value, column)));
  const body = element("tbody", {});
  for (const line of lines) body.append(row("td", line));
  byId(id).replaceChildren(element("thead", {}, row("th", titles)), body);
}

function median(sorted) {
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

function showOverview(all, measure) {
  const solvers = countBy(all.flatMap(solvedIn), (run) => run.id);
  const lines = withVirtualBest(all, measure).map((series) => {
    const solved = solvedIn(series);
    const times = sortedValues(solved, measure);
    const wrong = [...series.runs.values()].filter((run) => run.status === "wrong");
    return [
      series.name, series.runs.size, solved.length, wrong.length,
      series.isVirtual ? "" : solved.filter((run) => solvers.get(run.id) === 1).length,
      figure(median(times)), figure(times.reduce((sum, time) => sum + time, 0)),
      figure(median(sortedValues(solved, "memory"))),
    ];
  });
  fillTable("overview", ["configuration", "tasks", "solved", "wrong", "solved by no other",
                         "median (s)", "sum (s)", "median (MB)"], lines);
}

const transposed = (lines) => lines[0].map((_, column) => lines.map((line) => line[column]));

function showWinners(series, grain) {
  const winnerOf = (run) => (grain === "engine" ? run.strategy.split(",")[0].replace("engine=", "") : run.strategy);
  const solved = solvedIn(series);
  const categories = distinct(solved.map((run) => run.category));
  const totals = [...countBy(solved, winnerOf)].sort((one, other) => other[1] - one[1]);
  const wins = countBy(solved, (run) => `${winnerOf(run)}\n${run.category}`);
  const byWinner = [["", ...categories, "total"], ...totals.map(([winner, total]) =>
    [winner, ...categories.map((category) => wins.get(`${winner}\n${category}`) ?? 0), total])];
  // Engines are few and make good columns; strategies are many and have long names.
  const [titles, ...lines] = grain === "engine" ? transposed(byWinner) : byWinner;
  fillTable("winners", titles, lines);
}

function showSpeedupTable(families) {
  fillTable("speedups", ["configuration", "workers", "tasks", "speed-up"], families.flat().map(
    ({ name, workers, tasks, speedup }) => [name, workers, tasks, figure(speedup)]));
}

const RUN_COLUMNS = [
  { key: "task" },
  { key: "property" },
  { key: "configuration", isUseless: setups.length === 1 },
  { key: "repeat", isUseless: runs.every((run) => run.repeat === 0) },
  { key: "status", show: (run) => element("span", { className: run.status }, run.status) },
  { key: "verdict", show: verdictOf },
  { key: "expected" },
  { key: "wall", title: "wall (s)", show: (run) => figure(run.wall) },
  { key: "cpu", title: "CPU (s)", show: (run) => figure(run.cpu) },
  { key: "memory", title: "memory (MB)", show: (run) => figure(run.memory) },
  { key: "strategy", title: "winner" },
].filter((column) => !column.isUseless);

function verdictOf(run) {
  if (run.link) return element("a", { href: run.link, title: "Show the counterexample" }, run.verdict);
  return run.error ? `${run.verdict}: ${run.error}` : run.verdict;
}

function searchTextOf(run) {
  run.searchText ??= [run.task, run.property, run.category, run.configuration, run.verdict,
                      run.error, run.strategy].join(" ").toLowerCase();
  return run.searchText;
}

// Only one page of rows is in the document, however many there are.
const runTable = {
  matches: [],
  first: 0,
  key: null,
  direction: 1,

  select(selected, filter, status) {
    const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
    this.matches = selected.filter((run) => (status === null || run.status === status) &&
                                            words.every((word) => searchTextOf(run).includes(word)));
    this.sort();
  },

  sortBy(key) {
    this.direction = key === this.key ? -this.direction : 1;
    this.key = key;
    this.sort();
    document.querySelector("#runs th[aria-sort] button").focus();
  },

  sort() {
    const { key, direction } = this;
    if (key !== null) {
      this.matches.sort((one, other) => direction * ((one[key] > other[key]) - (one[key] < other[key])));
    }
    this.showFrom(0);
  },

  showFrom(first) {
    const page = this.matches.slice(first, first + PAGE_ROWS);
    const titles = RUN_COLUMNS.map(({ key, title }) =>
      element("button", { onclick: () => this.sortBy(key) }, title ?? key));
    this.first = first;
    fillTable("runs", titles, page.map((run) => RUN_COLUMNS.map(({ key, show }) => (show ? show(run) : run[key]))));
    titles[RUN_COLUMNS.findIndex(({ key }) => key === this.key)]?.parentNode
      .setAttribute("aria-sort", this.direction > 0 ? "ascending" : "descending");
    byId("position").textContent =
      page.length === 0 ? "no run matches" : `${first + 1} to ${first + page.length} of ${this.matches.length}`;
    byId("previous").disabled = first === 0;
    byId("next").disabled = first + PAGE_ROWS >= this.matches.length;
  },
};
