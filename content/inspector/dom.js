// Builds the page's elements. Whatever comes from the game goes in as text, never as markup.
import {call} from "./link.js";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className = "", ...children) {
    const element = document.createElement(tag);
    element.className = className;
    element.append(...children);
    return element;
}

/**
 * Leaves equal text alone, so that a selection in it lasts.
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
    if (node.textContent !== text) {
        node.textContent = text;
    }
}

/**
 * @param {string} label
 * @param {() => void} press
 */
export function button(label, press, className = "") {
    return Object.assign(make("button", className, label), {onclick: press});
}

/**
 * @param {string} type
 * @param {string} placeholder
 */
export function input(type, placeholder = "") {
    return Object.assign(
        make("input"), {type, placeholder, ariaLabel: placeholder, spellcheck: false});
}

/**
 * A box whose text is taken when Enter is pressed, and dropped by Escape.
 * @param {string} placeholder
 * @param {(text: string) => void} take
 */
export function entry(placeholder, take) {
    const box = input("text", placeholder);
    box.onkeydown = ({key}) => {
        if (key === "Enter" || key === "Escape") {
            key === "Enter" && box.value.trim() && take(box.value.trim());
            box.value = "";
        }
    };
    return box;
}

/**
 * @param {string[]} options
 * @param {(chosen: string) => void} choose
 */
export function select(options, choose) {
    const element = make("select", "", ...options.map((option) => make("option", "", option)));
    element.onchange = () => choose(element.value);
    return element;
}

/**
 * @param {Node | string} title
 * @param {Node[]} tools
 * @param {...Node} content
 */
export function card(title, tools, ...content) {
    return make(
        "section", "card", make("div", "row", make("h2", "grow", title), ...tools), ...content);
}

const notice = Object.assign(make("div"), {id: "notice", role: "status", hidden: true});
let noticeTimer = 0;

/**
 * @param {string} text
 * @param {"good" | "bad"} mood
 */
export function tell(text, mood) {
    Object.assign(notice, {textContent: text, className: mood, hidden: false});
    document.body.append(notice);
    clearTimeout(noticeTimer);
    noticeTimer = setTimeout(() => (notice.hidden = true), mood === "bad" ? 8000 : 3000);
}

/**
 * Runs a command for the user, who is told if it fails.
 * @param {string} name
 * @param {import("./replies.js").Arguments} given
 * @param {string} topic as for `call`
 */
export function act(name, given = {}, topic = "") {
    return call(name, given, topic)
        .catch((/** @type {Error} */ error) => void tell(error.message, "bad"));
}

/**
 * Writes edits to their files, and tells the user which.
 * @param {import("./replies.js").Arguments} subject an entity, or nothing for all edits
 */
export async function keepEdits(subject) {
    const reply = await act("keep", subject);
    reply && tell(`Kept in ${reply.files.join(", ") || "no file: none has changed"}`, "good");
}

/**
 * Sends an editor's change. Of several to one field that wait for a slow game, the last is sent.
 * @param {string} name
 * @param {import("./replies.js").Arguments} target the arguments that say what is edited
 * @param {import("./replies.js").Arguments} edit those that hold the new value
 */
export function actOnField(name, target, edit) {
    const field = JSON.stringify(
        edit,
        (_, part) => (typeof part === "object" && !Array.isArray(part) ? part : undefined) ?? 0);
    return void act(name, {...target, ...edit}, JSON.stringify([name, target, field]));
}

/**
 * Lets the keyboard do in a list what the mouse does: the arrow keys move, and Enter or Space
 * clicks.
 * @param {HTMLElement} list
 */
export function steerByKeys(list) {
    list.addEventListener("keydown", (event) => {
        const row = event.target;
        if (!(row instanceof HTMLElement) || row.parentNode !== list) {
            return;
        }
        const next =
            new Map([
                ["ArrowUp", row.previousElementSibling], ["ArrowDown", row.nextElementSibling],
                ["Home", list.firstElementChild], ["End", list.lastElementChild]
            ]).get(event.key);
        if (next instanceof HTMLElement) {
            event.preventDefault();
            next.focus();
            setTabStop(list);
        } else if (event.key === "Enter" || event.key === " ") {
            event.preventDefault();
            row.click();
        }
    });
}

/**
 * Makes one row the list's stop for Tab: the one with the focus, or the chosen one, or the first.
 * @param {HTMLElement} list
 */
export function setTabStop(list) {
    const stop = list.querySelector(":scope > :focus") ?? list.querySelector(":scope > .chosen") ??
        list.firstElementChild;
    for (const row of list.children) {
        row.setAttribute("tabindex", row === stop ? "0" : "-1");
    }
}

/** @typedef {string | {text?: string, style?: string, bar?: number, swatch?: string}} Cell */
/** @typedef {{cells: Cell[], key?: string, style?: string}} Row */

/** Its rows are kept and rewritten, so that hovering and clicking work while it updates. */
export class Table {
    /**
     * @param {string[]} titles those that begin with ">" are of numbers
     * @param {(key: string) => void} [pick]
     */
    constructor(titles, pick) {
        this.styles = titles.map((title) => (title.startsWith(">") ? "number" : ""));
        const heads = titles.map((title, i) => make("th", this.styles[i], title.replace(/^>/, "")));
        this.body = make("tbody");
        this.root = make(
            "div", "scroll",
            make(
                "table", pick ? "picks" : "", make("thead", "", make("tr", "", ...heads)),
                this.body));
        this.body.onclick = ({target}) => {
            const key = target instanceof Element ? target.closest("tr")?.dataset.key : undefined;
            key && pick?.(key);
        };
        this.hasPicks = Boolean(pick);
        this.hasPicks && steerByKeys(this.body);
    }

    /** @param {Row[]} rows */
    fill(rows) {
        while (this.body.rows.length > rows.length) {
            this.body.deleteRow(-1);
        }
        rows.forEach(({cells, key = "", style = ""}, i) => {
            const row = this.body.rows[i] ?? this.body.insertRow();
            row.className = style;
            row.dataset.key = key;
            cells.forEach(
                (cell, column) => this.write(row.cells[column] ?? row.insertCell(), cell));
        });
        this.hasPicks && setTabStop(this.body);
    }

    /**
     * @param {HTMLTableCellElement} element
     * @param {Cell} cell
     */
    write(element, cell) {
        const {text = "", style = "", bar, swatch} =
            typeof cell === "string" ? {...NO_CELL, text: cell} : cell;
        setText(element, text);
        element.title = style.includes("clip") ? text : "";
        element.className = [
            this.styles[element.cellIndex], style, bar === undefined ? "" : "bar",
            swatch ? "swatch" : ""
        ].join(" ");
        element.style.setProperty("--bar", String(Math.min(bar || 0, 1)));
        element.style.setProperty("--swatch", swatch ?? "");
    }
}

/** @type {Exclude<Cell, string>} */
const NO_CELL = {};

/** @param {number} number */
export const count = (number) => Number(number).toLocaleString("en");

/** @param {number} microseconds */
export const milliseconds = (microseconds) =>
    (microseconds / 1000).toFixed(microseconds < 1000 ? 3 : 2);

/** @param {number} size */
export function bytes(size) {
    const power = Math.min(Math.floor(Math.log2(Math.max(size, 1)) / 10), 3);
    return `${(size / 1024 ** power).toFixed(power ? 1 : 0)} ${["B", "KiB", "MiB", "GiB"][power]}`;
}
