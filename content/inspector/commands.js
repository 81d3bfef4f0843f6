// Every command, with a form for its arguments.
import {button, card, make, setText, Table} from "./dom.js";
import {Slot} from "./editor.js";
import {call} from "./link.js";

/** @typedef {import("./replies.js").Json} Json */

/**
 * @param {Json | undefined} value
 * @param {Json} patch
 * @returns {Json}
 */
function merge(value, patch) {
    return patch && typeof patch === "object" && !Array.isArray(patch) ? {
        ...Object(value),
        ...Object.fromEntries(
            Object.entries(patch).map(([key, part]) => [key, merge(Object(value)[key], part)]))
    } :
                                                                         patch;
}

/** @returns {import("./replies.js").View} */
export function commandsView() {
    /** @type {import("./replies.js").Command[]} */
    let commands = [];
    /** @type {Json} only what has been edited */
    let given = {};
    let chosen = "status", beat = 0;
    const form = new Slot(), title = make("span"), summary = make("p", "dim"),
          reply = make("pre", "scroll");
    const table = new Table(["Command", "Module", "Does"], (name) => {
        [chosen, given, reply.textContent] = [name, {}, ""];
        draw();
    });
    const run = button(
        "Run",
        () =>
            call(chosen, Object(given))
                .then(
                    (result) => Object.assign(
                        reply, {className: "scroll", textContent: JSON.stringify(result, null, 2)}),
                    (/** @type {Error} */ error) =>
                        Object.assign(reply, {className: "bad", textContent: error.message})));

    function draw() {
        table.fill(
            commands.map(({name, module, summary: text}) => ({
                             key: name,
                             style: name === chosen ? "chosen" : "",
                             cells: [name, {text: module, style: "dim"}, {text, style: "dim clip"}],
                         })));
        const command = commands.find(({name}) => name === chosen);
        setText(title, chosen);
        setText(summary, command?.summary ?? "");
        if (command) {
            form.show(
                chosen, command.shape, merge(command.defaults, given),
                (patch) => (given = merge(given, patch)));
        }
    }

    return {
        root: make(
            "div", "columns fill", card("Commands", [], table.root),
            card(title, [run], summary, form.root, reply)),
        wants: (slow) => ({...(slow && beat++ % 4 === 0 && {commands: {}})}),
        show(replies) {
            if (replies.commands &&
                JSON.stringify(replies.commands.commands) !== JSON.stringify(commands)) {
                commands = replies.commands.commands;
                draw();
            }
        },
    };
}
