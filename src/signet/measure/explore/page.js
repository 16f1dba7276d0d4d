// Reads the query from the controls, and shows the answer. Every change redraws all of it.
"use strict";
const $ = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];

const COLOURS = ["#2a9d8f", "#0b63b6", "#7b3fa0", "#d98e04", "#c1391f", "#7a8b2e", "#b0568c", "#5c6f7b", "#6b4a2b", "#222222"];
const ALGORITHMS = Object.keys(rules.levels);
const UNITS = {...rules.limited, mhz: "MHz"};
const CLOCKS = {estimated: "estimated", routed: "routed", given: "yours", published: "the authors'"};
const TIMES = {estimated: "estimated", routed: "routed on an ECP5", given: "at your clock", published: "at the authors' clock"};
const HEADINGS = ["Build", "Algorithm", "Level", ...Object.values(rules.shown).map(([heading]) => heading), "Clock", "Cycles and area"];

const colourOf = (alg) => COLOURS[ALGORITHMS.indexOf(alg) % COLOURS.length];
// Mixed with white, since the plot with three axes draws transparent colours wrongly.
const pale = (colour) => colour.replace(/\w\w/g, (hex) => Math.round(255 - (255 - parseInt(hex, 16)) / 3).toString(16));
const ticked = (group) => all(`#${group} :checked`).map((box) => box.value);
const figureOf = (point, figure) => (point[figure] === null ? "" : formatted(point[figure], rules.shown[figure][1]));
const summary = (point) => `${figureOf(point, "lut")} LUT, ${figureOf(point, "us")} µs (${TIMES[point.clock]})`;

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function tick(group, values) {
  for (const box of all(`#${group} input`)) box.checked = values.includes(box.value);
}

function makeControls({algorithms, level, operations, limits, mhz, minimize, part, masked}) {
  for (const [group, values] of [["algorithms", ALGORITHMS], ["operations", rules.operations]]) {
    for (const value of values) {
      const label = add($(`#${group}`), "label");
      const box = add(label, "input", {type: "checkbox", value});
      if (group === "algorithms") box.style.accentColor = label.style.borderColor = colourOf(value);
      label.append(` ${value}`);
    }
  }
  // These are text fields because a browser's number field reads 0,125 as 125.
  for (const [id, unit] of Object.entries(UNITS)) {
    const value = id === "mhz" ? mhz : limits[id];
    const label = add($(id === "mhz" ? "#clock" : "#limits"), "label");
    const placeholder = id === "mhz" ? "the part's" : "any";
    add(label, "input", {id, type: "text", inputMode: "decimal", placeholder, value: value == null ? "" : spelled(id, value)});
    label.append(` ${unit}`);
  }
  for (const least in rules.atLeast) $("#level").add(new Option(`${least} or more`, least));
  for (const goal in rules.costs) $("#minimize").add(new Option(goal));
  for (const [name, text] of Object.entries(rules.parts)) $("#part").add(new Option(text, name));
  for (const row of all("thead tr")) for (const textContent of HEADINGS) add(row, "th", {textContent});
  tick("algorithms", algorithms);
  tick("operations", operations);
  $("#level").value = level ?? "";
  $("#minimize").value = minimize ?? "";
  $("#part").value = part;
  $("#masked").checked = masked;
}

function readControls() {
  const values = {}, errors = [];
  for (const [figure, unit] of Object.entries(UNITS)) {
    const field = $(`#${figure}`);
    const {value, error} = field.value.trim() ? parseNumber(figure, field.value) : {};
    field.ariaInvalid = Boolean(error);
    if (error) errors.push(`${unit}: ${error}.`);
    if (value !== undefined) values[figure] = value;
  }
  const {mhz, ...limits} = values, algorithms = ticked("algorithms"), operations = ticked("operations");
  if (!algorithms.length) errors.push("Tick an algorithm.");
  if (!operations.length) errors.push("Tick an operation.");
  const minimize = $("#minimize").value || null, part = $("#part").value, masked = $("#masked").checked;
  return {query: {algorithms, level: $("#level").value, operations, limits, mhz, minimize, part, masked}, errors};
}

// The command takes one algorithm or a level, so other sets of algorithms have none.
function commandFor({algorithms, level, operations, limits, mhz, minimize, part, masked}) {
  if (!level && algorithms.length > 1) return "";
  return [
    "signet explore", level ? `--level ${level}` : `--alg ${algorithms[0]}`, `--operation ${operations}`,
    ...Object.entries(limits).map(([figure, limit]) => `--max-${figure} ${spelled(figure, limit)}`),
    masked && "--masked",
    part !== rules.defaultPart && `--part ${part}`, mhz && `--mhz ${spelled("mhz", mhz)}`, minimize && `--minimize ${minimize}`,
  ].filter(Boolean).join(" ");
}

function showLine(id, text) {
  $(id).textContent = text;
  $(id).parentElement.hidden = !text;
  $(`${id} + button`).textContent = "Copy";
}

async function copyLine({target: button}) {
  const line = button.previousElementSibling;
  getSelection().selectAllChildren(line);
  try {
    await navigator.clipboard.writeText(line.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Press Ctrl+C";
  }
}

function showSelected(point) {
  $("#selection").hidden = !point;
  if (!point) return;
  const miss = point.fits ? "" : ` It is over your limit on ${point.over.map((figure) => UNITS[figure]).join(" and ")}.`;
  const remark = point.export ? "" : " It is a published design, so there is nothing to export.";
  $("#selected").textContent = `Selected: ${point.design}, ${point.alg}: ${summary(point)}.${miss}${remark}`;
  showLine("#selected-export", point.export ?? "");
}

function showTable(id, points, best) {
  $(id).hidden = !points.length;
  $(`${id} tbody`).replaceChildren();
  for (const point of points) {
    const select = () => showSelected(point);
    const onkeydown = ({key}) => key === "Enter" && select();
    const row = add($(`${id} tbody`), "tr", {className: point === best ? "best" : point.source, tabIndex: 0, onclick: select, onkeydown});
    const figures = Object.keys(rules.shown).map((figure) => (point.over.includes(figure) ? "!" : "") + figureOf(point, figure));
    add(row, "td").append(...point.design.split(/(?=\+)/).flatMap((part) => [part, document.createElement("wbr")]));
    const cells = [point.alg, rules.levels[point.alg], ...figures, CLOCKS[point.clock], point.source];
    for (const textContent of cells) add(row, "td", {textContent});
  }
}

function drawPlot(query, {ours, published, front, best}) {
  const solid = $("#solid").checked;
  const trace = (name, points, mode, size, symbol) => {
    const [lut, us] = ["lut", "us"].map((figure) => points.map((point) => point[figure]));
    const color = points.map((point) => (point.fits ? colourOf(point.alg) : pale(colourOf(point.alg))));
    return {
      ...(solid ? {type: "scatter3d", x: lut, y: points.map((point) => rules.levels[point.alg] ?? 0), z: us} : {type: "scatter", x: lut, y: us}),
      name, mode, customdata: points, hoverinfo: "text",
      text: points.map((point) => `${point.design}<br>${point.alg}<br>${summary(point)}`),
      marker: {color, symbol, size: solid ? size / 2 : size},
      line: {color: "#59626f", width: 1.5, shape: "hv"},
    };
  };
  const traces = [
    trace("others", ours.filter((point) => !front.includes(point)), "markers", 7),
    trace("published", published, "markers", 10, "diamond-open"),
    trace("front", front, "lines+markers", 11),
    trace("best", best ? [best] : [], "markers", 21, "circle-open"),
  ];
  const axis = (text) => ({title: {text}, type: "log", tickformat: ",~r", dtick: "D2", automargin: true});
  const own = TIMES[query.part === rules.routedPart ? "routed" : "estimated"];
  const latency = axis(`Latency (µs), ours ${query.mhz ? `at ${query.mhz} MHz` : own}`);
  const {lut, us} = query.limits, dotted = {type: "line", line: {color: "#59626f", width: 1, dash: "dot"}};
  const shapes = [
    lut && {...dotted, x0: lut, x1: lut, yref: "paper", y0: 0, y1: 1},
    us && {...dotted, y0: us, y1: us, xref: "paper", x0: 0, x1: 1},
  ].filter(Boolean);
  const axes = solid
    ? {scene: {xaxis: axis("LUT"), yaxis: {title: {text: "Security level"}, dtick: 1}, zaxis: latency, aspectmode: "cube", camera: {eye: {x: 1.7, y: -1.7, z: 0.9}}}}
    : {xaxis: axis("LUT"), yaxis: latency, shapes};
  // A plot that takes drags would stop a finger from scrolling the page.
  const dragmode = !solid && matchMedia("(pointer: coarse)").matches ? false : undefined;
  const layout = {...axes, dragmode, margin: {t: 30, r: 10, b: 10, l: 10}, showlegend: false, hovermode: "closest"};
  const config = {displaylogo: false, showSendToCloud: false, modeBarButtonsToRemove: ["select2d", "lasso2d"], responsive: true};
  Plotly.react("plot", traces, layout, config);
}

function verdictOf(query, {goal, best, nearest, leftOut}) {
  if (best) return `${say(goal)} ${best.design}, ${best.alg}: ${summary(best)}`;
  if (nearest.length) return `${say("nearest")} ${[...new Set(nearest.map((point) => point.design))].join(", ")}`;
  if (leftOut) return say("absent_routed");
  const measured = data.ours.filter((point) => query.algorithms.includes(point.alg)).map((point) => point.operation);
  return say("absent") + (measured.length ? ` There are figures for ${[...new Set(measured)].join(", ")}.` : "");
}

function show() {
  const {query, errors} = readControls();
  // A query that cannot be read has no answer, rather than that of the last one.
  const answer = answerTo(errors.length ? {...query, algorithms: []} : query);
  if (!$("#published").checked) answer.published = [];
  const {ours, published, front, best, nearest} = answer;

  $("#verdict").textContent = errors.join(" ") || verdictOf(query, answer);
  $("#answer").className = best ? "" : "none";
  showLine("#export", best?.export ?? "");
  showLine("#command", errors.length ? "" : commandFor(query));
  showSelected(null);
  $("#method").textContent = answer.method;
  $("#warnings").replaceChildren();
  for (const textContent of answer.warnings) add($("#warnings"), "li", {textContent});
  $("#front h2").textContent = best ? say("front") : "The nearest builds, with ! before each figure that is over";
  showTable("#front", best ? front : nearest, best);
  showTable("#others", sorted([...ours, ...published].filter((point) => point.fits && !front.includes(point)), "lut", "us"));
  drawPlot(query, answer);
}

makeControls(data.query);
$("#level").oninput = ({target}) => target.value && tick("algorithms", rules.atLeast[target.value]);
$("#algorithms").oninput = () => ($("#level").value = "");
$("form").oninput = show;
$("form").onsubmit = (event) => event.preventDefault();
for (const button of all(".line button")) button.onclick = copyLine;
show();
$("#plot").on("plotly_click", (event) => showSelected(event.points[0].customdata));
