// Stacked curves over time, the newest at the right.
import {make} from "./dom.js";

const COLORS =
    ["#5fd0a5", "#6aa9ff", "#f0b95c", "#b592f6", "#55c6dc", "#b7d45f", "#e48fc4", "#93a1b8"];
const LEFT = 72, TOP = 8, BOTTOM = 20;

/** @param {number} index */
export const colorAt = (index) => COLORS[index % COLORS.length];

/**
 * @typedef {object} Plot
 * @property {number[][]} curves from the bottom up; they end together
 * @property {number} span how many values the width holds
 * @property {(value: number) => string} format
 * @property {number} [ceiling] higher values run off the top
 * @property {string} [since] what the left edge stands for
 * @property {boolean} [binary] grid lines fall on powers of two
 * @property {{age: number, text: string}[]} [marks] in red; an age of 0 is the newest value
 */

/**
 * @param {number} range
 * @param {boolean} binary
 */
function gridStep(range, binary) {
    const rough = (range || 1) / 4;
    const unit = 10 ** Math.floor(Math.log10(rough));
    return binary ? 2 ** Math.ceil(Math.log2(Math.max(rough, 1))) :
                    unit * ([1, 2, 5].find((factor) => factor * unit >= rough) ?? 10);
}

export class Chart {
    constructor(className = "") {
        this.root = make("canvas", className);
        /** @type {number | null} */
        this.pointer = null;
        this.root.onpointermove = (event) => (this.pointer = event.offsetX);
        this.root.onpointerleave = () => (this.pointer = null);
    }

    /** @param {Plot} plot */
    draw({curves, span, format, ceiling = Infinity, since = "", binary = false, marks = []}) {
        const width = this.root.clientWidth, height = this.root.clientHeight;
        this.root.width = width * devicePixelRatio;
        this.root.height = height * devicePixelRatio;
        const pen = this.root.getContext("2d");
        if (!pen || !width) {
            return;
        }
        pen.scale(devicePixelRatio, devicePixelRatio);
        pen.font = "11px system-ui, sans-serif";

        // Each level holds the sums of the curves up to it, by age.
        const levels =
            [Array(Math.min(Math.max(0, ...curves.map((curve) => curve.length)), span)).fill(0)];
        curves.forEach(
            (curve, i) => levels.push(levels[i].map(
                (below, age) => below + (Number(curve[curve.length - 1 - age]) || 0))));
        const totals = levels[curves.length];
        const least = Math.min(0, ...totals), most = Math.min(Math.max(0, ...totals), ceiling);
        const step = gridStep(most - least, binary);
        const low = Math.floor(least / step) * step, high = (Math.floor(most / step) + 1) * step;
        const x = (/** @type {number} */ age) =>
            width - (age * (width - LEFT)) / Math.max(span - 1, 1);
        const y = (/** @type {number} */ value) =>
            TOP + ((high - value) / (high - low)) * (height - TOP - BOTTOM);

        pen.textAlign = "right";
        for (let value = low; value <= high + step / 2; value += step) {
            pen.fillStyle = "#2c3341";
            pen.fillRect(LEFT, Math.round(y(value)), width, 1);
            pen.fillStyle = "#8b96a8";
            pen.fillText(format(value), LEFT - 8, y(value) + 4);
        }
        pen.fillText(since && "now", width, height - 4);
        pen.textAlign = "left";
        pen.fillText(since, LEFT, height - 4);

        for (let i = curves.length - 1; i >= 0; i--) {
            pen.beginPath();
            levels[i + 1].forEach((value, age) => pen.lineTo(x(age), y(value)));
            pen.strokeStyle = colorAt(i);
            pen.stroke();
            levels[i]
                .map((value, age) => [x(age), y(value)])
                .reverse()
                .forEach(([at, level]) => pen.lineTo(at, level));
            pen.fillStyle = `${colorAt(i)}55`;
            pen.fill();
        }

        pen.fillStyle = "#ff4d4d";
        for (const mark of marks.filter(({age}) => age < span)) {
            pen.fillRect(x(mark.age) - 2, TOP, 2, height - TOP - BOTTOM);
        }
        const age = Math.round(((width - (this.pointer ?? -width)) * (span - 1)) / (width - LEFT));
        if (age >= 0 && age < totals.length) {
            const near = marks.find((mark) => Math.abs(mark.age - age) < 3);
            pen.fillStyle = "#dde3ec";
            pen.fillRect(x(age), TOP, 1, height - TOP - BOTTOM);
            pen.textAlign = x(age) > width / 2 ? "right" : "left";
            pen.fillText(`  ${near?.text ?? format(totals[age])}  `, x(age), TOP + 12);
        }
    }
}
