// Every command, with a form for its arguments.
import {button, card, make, setText, Table} from "./dom.js";
import {Slot} from "./editor.js";
import {call} from "./link.js";

/** @typedef {import("./replies.js").Json} Json */

/**
 * Lays an edit over a value. Only a struct is edited field by field: any other value is replaced
 * whole, so a key that was deleted from a JSON box is gone. An emptied JSON box gives no argument.
 * @param {import("./replies.js").Shape} shape
 * @param {Json | undefined} value
 * @param {Json} patch
 * @returns {Json}
 */
function merge({fields}, value, patch) {
    if (!fields) {
        return patch;
    }
    const merged = {...Object(value)};
    for (const [name, part] of Object.entries(Object(patch))) {
        merged[name] = merge(fields[name], merged[name], part);
        if (part === null && ["json", "list", "map"].includes(fields[name].kind)) {
            delete merged[name];
        }
    }
    return merged;
}

/** @returns {import("./replies.js").View} */
export function commandsView() {
    /** @type {import("./replies.js").Command[]} */
    let commands = [];
    /** @type {Json} only what has been edited */
    let given = {};
    let chosen = "status", formKey = "", picks = 0, beat = 0;
    const form = new Slot(), title = make("span"), summary = make("p", "dim"),
          reply = make("pre", "scroll");
    const table = new Table(["Command", "Module", "Does"], (name) => {
        chosen = name;
        picks++;
        reply.textContent = "";
        draw();
    });
    /**
     * @param {string} textContent
     * @param {string} className
     */
    const showReply = (textContent, className) => Object.assign(reply, {textContent, className});

    const run = button("Run", () => {
        const invalid = form.root.querySelector("input:invalid");
        if (invalid instanceof HTMLInputElement) {
            showReply(`Not run. ${invalid.validationMessage}`, "bad");
            invalid.focus();
            return;
        }
        showReply("", "");
        call(chosen, Object(given))
            .then(
                (result) => showReply(JSON.stringify(result, null, 2), "scroll"),
                (/** @type {Error} */ error) => showReply(error.message, "bad"));
    });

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
        form.root.hidden = run.hidden = !command;
        const key = JSON.stringify([picks, command?.shape, command?.defaults]);
        if (command && key !== formKey) {
            [formKey, given] = [key, {}];
            form.show(
                key, command.shape, command.defaults,
                (patch) => (given = merge(command.shape, given, patch)));
        }
    }

    return {
        root: make(
            "div", "columns fill", card("Commands", [], table.root),
            card(title, [run], summary, form.root, reply)),
        wants: (slow) => ({...(slow && (beat++ % 4 === 0 || !commands.length) && {commands: {}})}),
        show(replies) {
            if (replies.commands &&
                JSON.stringify(replies.commands.commands) !== JSON.stringify(commands)) {
                commands = replies.commands.commands;
                draw();
            }
        },
    };
}
