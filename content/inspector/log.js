// The log, which follows its end unless it has been scrolled back.
import {card, count, input, make, select, Table} from "./dom.js";

const KEPT = 1000, LEVELS = ["debug", "info", "warning", "error"];

/** @returns {import("./replies.js").View} */
export function logView() {
    /** @type {import("./replies.js").Line[]} */
    let lines = [];
    let after = 0;
    const table = new Table([">Frame", "Module", "Message"]), search = input("search", "Filter");
    const level = select(LEVELS.map((name) => `${name} and above`), draw);
    search.oninput = draw;

    function draw() {
        const box = table.root, follows = box.scrollTop + box.clientHeight >= box.scrollHeight - 8;
        table.fill(lines
                       .filter(
                           (line) => LEVELS.indexOf(line.level) >= level.selectedIndex &&
                               `${line.module} ${line.text}`.toLowerCase().includes(
                                   search.value.toLowerCase()))
                       .map((line) => ({
                                cells: [
                                    {text: count(line.frame), style: "dim"}, line.module,
                                    {text: line.text, style: `mono wrap ${line.level}`}
                                ]
                            })));
        box.scrollTop = follows ? box.scrollHeight : box.scrollTop;
    }

    return {
        root: make("div", "columns fill", card("Log", [search, level], table.root)),
        wants: () => ({log: {after}}),
        show({log}) {
            if (log?.lines.length) {
                lines = lines.concat(log.lines).slice(-KEPT);
                after = log.next;
                draw();
            }
        },
    };
}
