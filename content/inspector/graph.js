// A graph in columns, with each node to the left of those that it needs.
import {make} from "./dom.js";

const HEIGHT = 24, ROW = 32, GAP = 64, LETTER = 7, LONGEST = 34;

/** @typedef {{key: string, label: string, needs: string[], style?: string}} GraphNode */

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
function svg(tag, attributes, ...children) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    Object.entries(attributes).forEach(([name,
                                         value]) => element.setAttribute(name, String(value)));
    element.append(...children);
    return element;
}

/**
 * All that can be reached from `key`.
 * @param {string} key
 * @param {(key: string) => string[]} next
 */
export function reach(key, next) {
    const found = new Set(next(key));
    found.forEach((other) => next(other).forEach((further) => found.add(further)));
    return found;
}

/**
 * The first column needs nothing.
 * @param {GraphNode[]} nodes
 */
function intoColumns(nodes) {
    /** @type {GraphNode[][]} */
    const columns = [];
    for (let left = nodes; left.length;) {
        const waiting = new Set(left.map((node) => node.key));
        const ready = left.filter((node) => !node.needs.some((key) => waiting.has(key)));
        columns.push(ready.length ? ready : left);  // a cycle would otherwise never end
        left = ready.length ? left.filter((node) => !ready.includes(node)) : [];
    }
    return columns;
}

/**
 * Puts each node about level with those that it needs.
 * @param {GraphNode[]} nodes
 */
function place(nodes) {
    const columns = intoColumns(nodes);
    const height = Math.max(0, ...columns.map((column) => column.length)) * ROW;
    /** @type {Map<string, {x: number, y: number, width: number}>} */
    const boxes = new Map();
    const level = (/** @type {GraphNode} */ node) =>
        node.needs.reduce((sum, key) => sum + (boxes.get(key)?.y ?? 0), 0) /
        (node.needs.length || 1);
    let x = GAP;
    for (const column of columns) {
        const width =
            Math.max(...column.map(({label}) => Math.min(label.length, LONGEST))) * LETTER + 20;
        x -= width + GAP;
        column.sort((a, b) => level(a) - level(b))
            .forEach(
                ({key}, row) =>
                    boxes.set(key, {x, y: ((row + 0.5) * height) / column.length, width}));
    }
    return {boxes, width: Math.max(-x, 0), height};
}

export class Graph {
    /** @param {(key: string) => void} pick */
    constructor(pick) {
        this.root = make("div", "scroll limited");
        this.pick = pick;
        this.shown = "";
    }

    /**
     * Edges that a longer path implies show only at the chosen node.
     * @param {GraphNode[]} nodes
     * @param {string} chosen
     */
    draw(nodes, chosen) {
        const wanted = JSON.stringify([nodes, chosen]);
        if (wanted === this.shown) {
            return;
        }
        this.shown = wanted;
        const {boxes, width, height} = place(nodes);
        const needs = new Map(nodes.map((node) => [node.key, node.needs]));
        const picture = svg(
            "svg", {width: width + 2, height, viewBox: `${- width - 1} 0 ${width + 2} ${height}`});
        for (const node of nodes) {
            const implied =
                new Set(node.needs.flatMap((key) => [...reach(key, (at) => needs.get(at) ?? [])]));
            for (const key of node.needs) {
                const from = boxes.get(node.key), to = boxes.get(key);
                const on = node.key === chosen || key === chosen;
                if (from && to && (on || !implied.has(key))) {
                    const start = from.x + from.width, middle = (start + to.x) / 2;
                    picture.append(svg("path", {
                        class: `${on ? "on" : ""} ${implied.has(key) ? "weak" : ""}`,
                        d: `M${start} ${from.y}C${middle} ${from.y} ${middle} ${to.y} ${to.x} ${
                            to.y}`,
                    }));
                }
            }
        }
        for (const {key, label, style = ""} of nodes) {
            const {x, y, width: wide} = boxes.get(key) ?? {x: 0, y: 0, width: 0};
            const box =
                svg("g", {class: `${style} ${key === chosen ? "on" : ""}`}, svg("title", {}, label),
                    svg("rect", {x, y: y - HEIGHT / 2, width: wide, height: HEIGHT, rx: 5}),
                    svg("text", {x: x + wide / 2, y: y + 4, "text-anchor": "middle"},
                        label.length > LONGEST ? `…${label.slice(1 - LONGEST)}` : label));
            box.onclick = () => this.pick(key);
            picture.append(box);
        }
        this.root.replaceChildren(picture);
    }
}
