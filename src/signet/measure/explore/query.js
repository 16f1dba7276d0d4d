// The steps of numbers.py, query.py and Report.warnings, for the page. Their constants and sentences
// come from Python in `data.rules`, and tests/test_explore_page.py compares the answers.
"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const {rules} = data;

const say = (name, values = {}) => rules.words[name].replace(/\{(\w+)\}/g, (_, key) => values[key]);

// As Python's format() does it for the forms in `rules.shown`: the exact value, with ties to even.
function formatted(value, form) {
  const [, digits, kind] = form.match(/(?:\.(\d+))?([fg]?)$/);
  const precision = kind === "g"
    ? {maximumSignificantDigits: digits ?? 6}
    : {minimumFractionDigits: digits ?? 0, maximumFractionDigits: digits ?? 0};
  const style = {...precision, useGrouping: form.includes(","), roundingMode: "halfEven"};
  return new Intl.NumberFormat("en", style).format(value.toPrecision(60));
}

// Gives {value} or {error}.
function parseNumber(figure, typed) {
  const field = rules.fields[figure], plain = typed.trim().toLowerCase(), text = `'${typed}'`;
  const matches = (pattern) => new RegExp(`^(?:${pattern})$`).test(plain);
  if (matches(field.ambiguous)) {
    const [whole, part, k] = plain.split(/[,.](\d{3})/);
    return {error: say("ambiguous", {text, grouped: Number(whole + part) + k, decimal: Number(`${whole}.${part}`) + k})};
  }
  if (!matches(rules.number)) return {error: say("malformed", {text})};
  const value = Number(plain.replace(/[,_]/g, "").replace("k", "e3"));
  return field.least <= value && value <= field.most ? {value} : {error: say("out_of_range", {text, ...field})};
}

// A number as parseNumber and the command take it.
function spelled(figure, value) {
  const text = value.toLocaleString("en", {useGrouping: false, maximumSignificantDigits: 21});
  return parseNumber(figure, text).error ? `${text}0` : text;
}

const sorted = (points, ...keys) =>
  [...points].sort((a, b) => keys.map((key) => a[key] - b[key]).find(Boolean) ?? 0);

function withFigures(point, query, {mhz: given, routed}) {
  const mhz = given ?? (routed ? point.routed_mhz : point.mhz), us = point.cycles / mhz;
  const figures = {
    ...point, mhz, us,
    clock: given ? "given" : routed ? "routed" : point.clock,
    estimated_mhz: point.mhz,
    lut_ms: point.lut * us / 1000,
    ops_per_s_per_lut: 1e6 * mhz / (point.cycles + point.wipe_cycles) / point.lut,
  };
  const over = Object.entries(query.limits).filter(([figure, limit]) => figures[figure] > limit);
  const factors = over.map(([figure, limit]) => (limit ? figures[figure] / limit : 1 + figures[figure]));
  return {...figures, over: over.map(([figure]) => figure), fits: !over.length, worstMiss: Math.max(...factors)};
}

// For each design and algorithm that has every operation, the slowest of them.
function candidates(points, query, clock = {}) {
  const groups = new Map();
  for (const point of points) {
    if (!query.algorithms.includes(point.alg) || !query.operations.includes(point.operation)) continue;
    if (query.masked && !point.masked) continue;
    const key = JSON.stringify([point.design, point.export, point.alg]);
    groups.set(key, [...groups.get(key) ?? [], point]);
  }
  return [...groups.values()]
    .filter((group) => group.length === query.operations.length)
    .map((group) => withFigures(group.reduce((a, b) => (b.cycles > a.cycles ? b : a)), query, clock));
}

function paretoFront(points) {
  const front = [];
  for (const point of sorted(points, "lut", "us")) {
    if (!front.length || point.us < front.at(-1).us) front.push(point);
  }
  return front;
}

function answerTo(query) {
  const limited = Object.keys(query.limits), timed = limited.some((figure) => rules.times.includes(figure));
  const goal = query.minimize ?? (timed ? "area" : limited.length ? "time" : "area-time"), cost = rules.costs[goal];
  const routed = query.part === rules.routedPart, hasClock = (point) => query.mhz || !routed || point.routed_mhz;
  const ours = candidates(data.ours.filter(hasClock), query, {mhz: query.mhz, routed});
  const lost = candidates(data.ours.filter((point) => !hasClock(point)), query);
  const leftOut = new Set(lost.map((point) => point.export)).size;
  const front = paretoFront(ours.filter((point) => point.fits));
  const bound = Math.min(...front.map((point) => point[cost])) * (1 + rules.noise);
  const [best] = sorted(front.filter((point) => point[cost] <= bound), ...rules.tieBreakers, cost);
  const nearest = best ? [] : sorted(ours, "worstMiss").slice(0, rules.nearest);

  const own = routed ? say("routed", {tools: data.routingTools}) : say("estimated");
  const method = `${data.tools} ${query.mhz ? say("given", {mhz: formatted(query.mhz, "g")}) : own}`;
  const warnings = [...data.warnings];
  if (leftOut) warnings.push(say("left_out", {count: leftOut}));
  if (best && routed) {
    if (!best.routed_mhz) {
      warnings.push(say("unrouted", {design: best.design}));
    } else if (best.mhz > best.routed_mhz) {
      warnings.push(say("too_fast_routed", {design: best.design, mhz: formatted(best.routed_mhz, "g")}));
    }
  } else if (best && best.mhz > best.estimated_mhz) {
    warnings.push(say("too_fast", {design: best.design, mhz: formatted(best.estimated_mhz, ".0f")}));
  }
  if (query.algorithms.some((alg) => rules.withdrawn.includes(alg))) warnings.push(say("withdrawn"));
  return {ours, published: candidates(data.published, query), goal, front, best, nearest, leftOut, method, warnings};
}
