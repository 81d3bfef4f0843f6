// Frame times, and what they are spent on.
import {Chart} from "./chart.js";
import {card, count, make, milliseconds, setText, Table} from "./dom.js";

const KEPT = 600;
const NOTABLE = 5;  // microseconds

/**
 * Modules and systems are always listed, and other parts once they take a notable time.
 * @param {import("./replies.js").Timing} timing
 * @returns {boolean}
 */
function isListed({name, kind, worst, workers}) {
    return !name || kind === "system" || worst + workers >= NOTABLE;
}

/**
 * @param {import("./replies.js").Timing} timing
 * @param {number} whole
 * @returns {import("./dom.js").Row}
 */
function rowOf({module, name, kind, main, workers, worst, calls}, whole) {
    return {
        style: name ? "dim" : "",
        cells: [
            {text: name || module, style: name ? "inset" : "strong"}, kind, {bar: main / whole},
            milliseconds(main), milliseconds(worst), workers ? milliseconds(workers) : "",
            count(calls)
        ],
    };
}

/** @returns {import("./replies.js").View} */
export function framesView() {
    const chart = new Chart(), summary = make("span", "dim");
    const table = new Table([
        "Module and part", "Kind", "Share", ">Main thread, ms", ">Worst, ms", ">Workers, ms",
        ">Calls"
    ]);
    /** @type {number[]} */
    let times = [];
    let after = 0;
    return {
        root: make(
            "div", "stack", card("Frame time", [summary], chart.root),
            card(
                "Time by module and system", [make("span", "dim", "means over half a second")],
                table.root)),
        wants: (slow) => ({frames: {after}, ...(slow && {timings: {}})}),
        show({frames, timings}) {
            if (frames) {
                times = times.concat(frames.microseconds).slice(-KEPT);
                after = frames.next;
                const sorted = [...times].sort((a, b) => a - b);
                const at = (/** @type {number} */ share) =>
                    milliseconds(sorted[Math.floor(share * (sorted.length - 1))] ?? 0);
                setText(summary, `median ${at(0.5)} ms · 99% ${at(0.99)} ms · worst ${at(1)} ms`);
                chart.draw({
                    curves: [times],
                    span: times.length,
                    ceiling: 2 * sorted[Math.floor(0.99 * (sorted.length - 1))],
                    since: `${times.length} frames ago`,
                    format: (time) => `${+ (time / 1000).toPrecision(3)} ms`
                });
            }
            if (timings) {
                const whole = timings.timings.reduce(
                    (sum, timing) => sum + (timing.name ? 0 : timing.main), 0);
                table.fill(timings.timings.filter(isListed).map((timing) => rowOf(timing, whole)));
            }
        },
    };
}
