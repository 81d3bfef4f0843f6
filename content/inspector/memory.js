// Memory over the last minute, where it was allocated, and its health.
import {Chart, colorAt} from "./chart.js";
import {bytes, card, count, make, select, setText, Table} from "./dom.js";

/** @typedef {import("./replies.js").Curve} Curve */

const KEPT = 600, SPIKE = 1e6;

/**
 * @param {Map<string, Curve>} kept
 * @param {Record<string, Curve>} fresh
 */
function extend(kept, fresh) {
    for (const [name, curve] of Object.entries(fresh)) {
        kept.set(
            name, {...curve, live: (kept.get(name)?.live ?? []).concat(curve.live).slice(-KEPT)});
    }
}

/**
 * @param {{name: string, value: number, limit: number}} figure
 * @returns {import("./dom.js").Row}
 */
function figureRow({name, value, limit}) {
    const format =
        limit > 1 ? bytes : (/** @type {number} */ share) => `${(share * 100).toFixed(1)}%`;
    const style = value > limit ? "warning" : "";
    return {
        cells: [
            name.replace(/_/g, " "), {bar: value / limit, style}, {text: format(value), style},
            format(limit)
        ]
    };
}

/**
 * @param {import("./replies.js").Site} site
 * @returns {import("./dom.js").Row}
 */
function siteRow({site, live, peak, allocations}) {
    const text = site.split(/[\\/]/).slice(-3).join("/");
    return {cells: [{text, style: "mono clip"}, bytes(live), bytes(peak), count(allocations)]};
}

/** @returns {import("./replies.js").View} */
export function memoryView() {
    const chart = new Chart(), summary = make("span", "dim");
    const ledgers = new Table(["Name", ">Live", ">Peak", ">Committed", ">Budget"]);
    const spikes = new Table(["Frame", ">Grew by"]),
          figures = new Table(["Figure", "", ">Now", ">Threshold"]);
    const sites = new Table(["File and line", ">Live", ">Peak", ">Allocations"]),
          hint = make("p", "dim");
    /** @type {Map<string, Curve>} */
    const domains = new Map(), modules = new Map(domains);
    let shown = domains, after = 0;
    /** @type {import("./replies.js").Sample[]} */
    let samples = [];
    const grouping = select(
        ["by domain", "by module"],
        (chosen) => (shown = chosen === "by domain" ? domains : modules));

    function draw() {
        const span = Math.max(samples.length, 100);
        const last = samples[samples.length - 1];
        const grown = samples.map((sample, i) => ({...sample, age: samples.length - 1 - i}))
                          .filter(({growth}) => growth > SPIKE);
        const curves = [...shown].filter(([, curve]) => curve.peak);
        setText(
            summary, last ? `${bytes(last.live)} live · ${bytes(last.committed)} committed` : "");
        chart.draw({
            curves: curves.map(([, curve]) => curve.live),
            span,
            format: bytes,
            binary: true,
            since: `${Math.round(span / 10)} s ago`,
            marks: grown.map(
                ({age, frame, growth}) =>
                    ({age, text: `frame ${count(frame)} grew by ${bytes(growth)}`})),
        });
        ledgers.fill(
            curves.map(([name, {live, peak, committed, budget}], i) => ({
                           cells: [
                               {text: name, swatch: colorAt(i)}, bytes(live[live.length - 1] ?? 0),
                               bytes(peak), bytes(committed), budget ? bytes(budget) : "–"
                           ],
                       })));
        spikes.fill(
            grown.length ?
                grown.slice(-5).reverse().map(
                    ({frame, growth}) => ({style: "bad", cells: [count(frame), bytes(growth)]})) :
                [{style: "dim", cells: ["None in the last minute", ""]}]);
    }

    return {
        root: make(
            "div", "stack", card("Live memory", [summary, grouping], chart.root),
            make(
                "div", "columns",
                make(
                    "div", "stack", card("Who holds it", [], ledgers.root),
                    card("Health", [], figures.root)),
                make(
                    "div", "stack", card("Top allocation sites", [], sites.root, hint),
                    card("Frames that grew by over 1 MB", [], spikes.root)))),
        wants: (slow) => ({memory: {after}, ...(slow && {health: {}})}),
        show({memory, health}) {
            if (memory) {
                samples = samples.concat(memory.samples).slice(-KEPT);
                after = memory.next;
                extend(domains, memory.domains);
                extend(modules, memory.modules);
                draw();
            }
            if (health) {
                figures.fill(health.figures.map(figureRow));
                sites.fill(health.sites.map(siteRow));
                setText(
                    hint,
                    health.sites.length ?
                        "" :
                        "None yet. They are counted in a run with memory.count_sites=true.");
            }
        },
    };
}
