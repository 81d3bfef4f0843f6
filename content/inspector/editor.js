// Editors for any described value, built from its shape. An edit is given as the part that changed.
import {input, make, select, tell} from "./dom.js";

/** @typedef {import("./replies.js").Json} Json */
/** @typedef {import("./replies.js").Shape} Shape */
/** @typedef {(patch: Json) => void} Change */
/** @typedef {{root: HTMLElement, show: (value: Json) => void}} Editor */

/** @param {Json} value */
const asList = (value) => (Array.isArray(value) ? value : []);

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
 * A box of text, which follows the game except while it is being typed in.
 * @param {(value: Json) => string} print
 * @param {(text: string) => Json} parse
 * @param {Change} change
 */
function textEditor(print, parse, change) {
    const box = input("text");
    box.onchange = () => {
        try {
            change(parse(box.value));
        } catch (error) {
            tell(String(error), "bad");
        }
    };
    box.onkeydown = ({key}) => void (key === "Enter" && box.blur());
    /** @param {Json} value */
    const show = (value) => void (document.activeElement !== box && (box.value = print(value)));
    return {root: box, show};
}

/**
 * The arrow keys step it, unless it is too large for that to be exact; by a tenth as much with
 * Shift.
 * @param {Change} change
 * @param {number} stride
 */
function numberEditor(change, stride) {
    const editor = textEditor(brief, parseNumber, change);
    editor.root.addEventListener("keydown", (event) => {
        const way = Number(event.key === "ArrowUp") - Number(event.key === "ArrowDown");
        const stepped =
            Number(editor.root.value) + way * stride * (event.shiftKey && stride < 1 ? 0.1 : 1);
        if (way && Math.abs(stepped) <= Number.MAX_SAFE_INTEGER) {
            event.preventDefault();
            editor.root.value = brief(stepped);
            change(parseNumber(editor.root.value));
        }
    });
    return editor;
}

/**
 * @param {Change} change
 * @param {number} stride
 * @returns {Editor}
 */
function vectorEditor(change, stride) {
    const root = make("div", "parts");
    /** @type {Editor[]} */
    const parts = [];
    /** @type {Json[]} */
    let latest = [];
    /** @param {Json} value */
    const show = (value) => {
        latest = asList(value);
        root.classList.toggle("matrix", latest.length > 4);
        latest.forEach((number, i) => {
            if (!parts[i]) {
                parts[i] = numberEditor(
                    (part) => change((latest = latest.map((old, at) => (at === i ? part : old)))),
                    stride);
                root.append(parts[i].root);
            }
            parts[i].show(number);
        });
    };
    return {root, show};
}

/**
 * Pitch, yaw and roll in degrees, which the game also reads.
 * @param {Json} quaternion
 */
function toAngles(quaternion) {
    const [x, y, z, w] = asList(quaternion);
    const sine = 2 * (w * x - y * z);
    const radians =
        Math.abs(sine) > 0.999999 ? [(Math.sign(sine) * Math.PI) / 2, 2 * Math.atan2(y, w), 0] : [
            Math.asin(sine), Math.atan2(2 * (w * y + x * z), 1 - 2 * (x * x + y * y)),
            Math.atan2(2 * (w * z + x * y), 1 - 2 * (x * x + z * z))
        ];
    return radians.map((angle) => +((angle * 180) / Math.PI).toFixed(2));
}

/**
 * Linear numbers, beside a picker that works in sRGB.
 * @param {Change} change
 * @returns {Editor}
 */
function colorEditor(change) {
    const numbers = vectorEditor(change, 0.1), picker = input("color");
    /** @param {number} fraction */
    const hex = (fraction) =>
        Math.round(Math.min(Math.max(fraction || 0, 0), 1) * 255).toString(16).padStart(2, "0");
    let alpha = 1;
    picker.oninput = () => change(picker.value + hex(alpha));
    /** @param {Json} value */
    const show = (value) => {
        numbers.show(value);
        picker.parentNode ?? numbers.root.append(picker);
        alpha = asList(value)[3];
        if (document.activeElement !== picker) {
            const encoded = asList(value).slice(0, 3).map(
                (part) => (part > 0.0031308 ? 1.055 * part ** (1 / 2.4) - 0.055 : 12.92 * part));
            picker.value = `#${encoded.map(hex).join("")}`;
        }
    };
    return {root: numbers.root, show};
}

/**
 * @param {Record<string, Shape>} fields
 * @param {Change} change
 * @returns {Editor}
 */
function structEditor(fields, change) {
    const root = make("div", "fields");
    const editors = Object.entries(fields).map(([name, shape]) => {
        const editor = makeEditor(shape, (patch) => change({[name]: patch}));
        editor.root.dataset.field = editor.root.ariaLabel = name;
        root.append(make("span", "", name), editor.root);
        return {name, editor};
    });
    return {
        root,
        show: (value) => editors.forEach(({name, editor}) => editor.show(Object(value)[name]))
    };
}

/**
 * @param {Shape} shape
 * @param {Change} change
 * @returns {Editor}
 */
export function makeEditor(shape, change) {
    switch (shape.kind) {
        case "struct":
            return structEditor(shape.fields ?? {}, change);
        case "bool": {
            const box = input("checkbox");
            box.onchange = () => change(box.checked);
            return {root: box, show: (value) => (box.checked = Boolean(value))};
        }
        case "enum": {
            const menu = select(shape.constants ?? [], change);
            return {
                root: menu,
                show: (value) => document.activeElement !== menu && (menu.value = String(value))
            };
        }
        case "integer":
            return numberEditor(change, 1);
        case "number":
            return numberEditor(change, 0.1);
        case "vector":
            return vectorEditor(change, 0.1);
        case "rotation": {
            const angles = vectorEditor(change, 5);
            return {root: angles.root, show: (value) => angles.show(toAngles(value))};
        }
        case "color":
            return colorEditor(change);
        case "text":
            return textEditor(String, String, change);
        case "handle":
            return textEditor((value) => String(value ?? ""), (text) => text || null, change);
        default:
            return textEditor(
                (value) => JSON.stringify(value), (text) => JSON.parse(text || "null"), change);
    }
}

/** Holds an editor, and makes it anew when a reload has changed the type or `key` is another's. */
export class Slot {
    constructor() {
        this.root = make("div");
        this.made = "";
        /** @type {Editor | null} */
        this.editor = null;
    }

    /**
     * @param {string} key
     * @param {Shape} shape
     * @param {Json} value
     * @param {Change} change
     */
    show(key, shape, value, change) {
        const wanted = JSON.stringify([key, shape]);
        if (wanted !== this.made) {
            this.made = wanted;
            this.editor = makeEditor(shape, change);
            this.root.replaceChildren(this.editor.root);
        }
        this.editor?.show(value);
    }
}
