// Appended to the page of tests/cli/report_page.sh. Uses it as a reader would, and leaves the
// outcome in the title.
"use strict";

function same(actual, expected) {
  const [found, wanted] = [actual, expected].map((value) => JSON.stringify(value));
  if (found !== wanted) throw new Error(`${found} is not ${wanted}`);
}

const cells = (id) => [...byId(id).tBodies[0].rows].map((row) => [...row.cells].map((cell) => cell.textContent));
const points = (id, index) => Chart.getChart(id).data.datasets[index].data.map(({ x, y }) => [x, y]);
const press = (label) => [...document.querySelectorAll("button")].find((button) => button.textContent === label).click();

function enter(id, value) {
  byId(id).value = value;
  byId(id).dispatchEvent(new Event("input"));
}

function checkTable() {
  same(byId("position").textContent, "1 to 100 of 127");
  press("Next");
  same([cells("runs").length, byId("next").disabled], [27, true]);
  press("wall (s)");
  press("wall (s)");
  same(cells("runs").slice(0, 3).map((line) => line[6]), ["60", "16", "9"]);
  enter("status", "unknown");
  same(cells("runs").map((line) => line[0]), ["a/3"]);
  enter("status", "all");
  enter("filter", "W4 false");
  same([...document.querySelectorAll("#runs a")].map((link) => link.getAttribute("href")), ["./javascript%3Ago%20on"]);
  enter("filter", "no such words");
  same(byId("position").textContent, "no run matches");
}

function checkHostileText(hostile) {
  enter("filter", "onerror");
  same(cells("runs").map((line) => line[0]), [hostile]);
  same(cells("score")[0][0], hostile);
  same([document.title, document.images.length], ["facet report", 0]);
}

function checkFigures() {
  enter("category", "a");
  same(cells("overview"), [
    ["w1", "3", "2", "0", "0", "9", "18", "5"],
    ["w4", "3", "3", "0", "1", "4", "14", "5"],
    ["virtual best", "3", "3", "0", "", "2", "12", "5"],
  ]);
  same(points("time-plot", 2), [[1, 1], [2, 2], [3, 9]]);
  same(points("memory-plot", 0), [[1, 5], [2, 5]]);
  same(points("scatter-plot", 0), [[16, 1], [2, 4]]);
  same(points("scatter-plot", 1), [[32, 9]]);
  same(cells("speedups"), [["w1", "1", "2", "1"], ["w4", "4", "2", "2.83"]]); // √(16 × ½)
  enter("setup", "w4");
  same(cells("winners"), [["a", "2", "1"], ["total", "2", "1"]]);
  enter("grain", "strategy");
  same(cells("winners"), [["engine=explore,goal=bugs", "2", "2"], ["engine=refine,order=seq", "1", "1"]]);
  enter("measure", "CPU time of all workers");
  same(points("time-plot", 0), [[1, 4], [2, 32]]);
  enter("up", "virtual best");
  same(points("scatter-plot", 0), [[32, 2], [4, 4]]);
}

function checkPage(hostile) {
  try {
    checkTable();
    checkHostileText(hostile);
    checkFigures();
    document.title = "all is well";
  } catch (error) {
    document.title = error.stack;
  }
}
