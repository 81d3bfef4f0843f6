// Boxes for typing a text, a number or JSON. Enter and leaving the box apply an edit, and Escape
// drops it. Text that cannot be read stays in its box, marked, and is not applied.
import {input, tell} from "./dom.js";

/** @typedef {import("./replies.js").Json} Json */
/** @typedef {(patch: Json) => void} Change */
/** @typedef {{root: HTMLInputElement, show: (value: Json) => void}} Box */

/**
 * Five digits, or as many as show hundredths, which are the arrow keys' least step.
 * @param {Json} value
 */
function brief(value) {
    if (typeof value !== "number" || Number.isInteger(value)) {
        return String(value);
    }
    return String(+(Math.abs(value) < 1000 ? value.toPrecision(5) : value.toFixed(2)));
}

/**
 * What cannot be a number here, as "inf" and the largest integers, goes as text.
 * @param {string} text
 */
function parseNumber(text) {
    const number = text.trim() ? Number(text) : NaN;
    return Number.isFinite(number) &&
            !(/^\s*-?\d+\s*$/.test(text) && !Number.isSafeInteger(number)) ?
        number :
        text.trim();
}

/**
 * For one of several numbers that are sent together, where a bad one would have all refused.
 * @param {string} text
 */
function parsePart(text) {
    if (!/^(-?inf|nan)$/.test(text.trim()) && !(text.trim() && Number.isFinite(Number(text)))) {
        throw new Error(`"${text}" is not a number.`);
    }
    return /\d/.test(text) ? Number(text) : text.trim();
}

/**
 * As JSON.parse, but no number is rounded, and an empty text is null.
 * @param {string} text
 * @returns {Json}
 */
function parseJson(text) {
    try {
        JSON.parse(text.trim() || "null");
    } catch {
        throw new Error("This is not valid JSON. Check its quotes, commas and brackets.");
    }
    const exact = text.replace(
        /"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g,
        (token) => (token.startsWith("\"") ? token : JSON.stringify(parseNumber(token))));
    return JSON.parse(exact.trim() || "null");
}

/**
 * It follows the game, except while it has the focus or holds an edit.
 * @param {string} label
 * @param {(value: Json) => string} print
 * @param {(text: string) => Json} parse throws an Error that is meant for the user
 * @param {Change} change
 * @returns {Box}
 */
export function textBox(label, print, parse, change) {
    const box = Object.assign(input("text"), {ariaLabel: label});
    let accepted = "", isEdited = false;
    /** @param {string} text */
    const accept = (text) => {
        box.value = accepted = text;
        isEdited = false;
        box.setCustomValidity("");
    };
    const apply = () => {
        if (!isEdited && box.value === accepted) {
            return;
        }
        try {
            const value = parse(box.value);
            accept(box.value);
            change(value);
        } catch (error) {
            box.setCustomValidity(`${label}: ${error instanceof Error ? error.message : error}`);
            tell(box.validationMessage, "bad");
        }
    };
    // A box also loses the focus when it is removed, and when the user turns to another window.
    const applyIfLeft = () =>
        queueMicrotask(() => box.isConnected && document.activeElement !== box && apply());
    box.oninput = () => (isEdited = true);
    box.onblur = box.onchange = applyIfLeft;
    box.addEventListener("step", apply);
    box.onkeydown = ({key, isComposing}) => {
        if (!isComposing && (key === "Enter" || key === "Escape")) {
            key === "Enter" ? apply() : accept(accepted);
            box.validity.valid && box.blur();
        }
    };
    /** @param {Json} value */
    const show = (value) =>
        void (document.activeElement !== box && !isEdited && accept(print(value)));
    return {root: box, show};
}

/**
 * The arrow keys step it, unless it is too large for that to be exact; by a tenth as much with
 * Shift. They stop at the ends of its range.
 * @param {string} label
 * @param {Change} change
 * @param {{stride: number, isPart?: boolean, minimum?: number, maximum?: number}} options
 */
export function numberBox(
    label, change, {stride, isPart = false, minimum = -Infinity, maximum = Infinity}) {
    const editor = textBox(label, brief, isPart ? parsePart : parseNumber, change);
    editor.root.addEventListener("keydown", (event) => {
        const way = Number(event.key === "ArrowUp") - Number(event.key === "ArrowDown");
        const now = Number(editor.root.value);
        const next = now + way * stride * (event.shiftKey && stride < 1 ? 0.1 : 1);
        const stepped = Math.min(Math.max(next, Math.min(minimum, now)), Math.max(maximum, now));
        if (way && Math.abs(stepped) <= Number.MAX_SAFE_INTEGER) {
            event.preventDefault();
            editor.root.value = brief(stepped);
            editor.root.dispatchEvent(new Event("step"));
        }
    });
    return editor;
}

/**
 * A box cannot hold a line break, so a text that has one is shown and read as JSON, in quotes.
 * @param {string} label
 * @param {Change} change
 */
export function stringBox(label, change) {
    let isQuoted = false;
    /** @param {Json} value */
    const print = (value) => {
        isQuoted = /[\r\n]/.test(String(value));
        return isQuoted ? JSON.stringify(value) : String(value);
    };
    return textBox(
        label, print, (text) => (isQuoted && text.startsWith("\"") ? parseJson(text) : text),
        change);
}

/**
 * @param {string} label
 * @param {Change} change
 */
export function jsonBox(label, change) {
    return textBox(label, (value) => JSON.stringify(value), parseJson, change);
}
