// Editors for any described value, built from its shape. An edit is given as the part that changed.
import {jsonBox, numberBox, stringBox, textBox} from "./boxes.js";
import {input, make, select} from "./dom.js";
import {colorEditor, rotationEditor, vectorEditor} from "./vectors.js";

/** @typedef {import("./replies.js").Json} Json */
/** @typedef {import("./replies.js").Shape} Shape */
/** @typedef {import("./boxes.js").Change} Change */
/** @typedef {{root: HTMLElement, show: (value: Json) => void}} Editor */

/** @param {Shape} shape */
function tipFor({help, minimum, maximum}) {
    const from = minimum === undefined ? "" : `from ${minimum}`;
    const to = maximum === undefined ? "" : `up to ${maximum}`;
    return [help, `${from} ${to}`.trim()].filter(Boolean).join("\n");
}

/**
 * @param {Record<string, Shape>} fields
 * @param {Change} change
 * @returns {Editor}
 */
function structEditor(fields, change) {
    const root = make("div", "fields");
    const editors = Object.entries(fields).map(([name, shape]) => {
        const editor = makeEditor(shape, (patch) => change({[name]: patch}), name);
        editor.root.dataset.field = name;
        root.append(Object.assign(make("span", "", name), {title: tipFor(shape)}), editor.root);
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
 * @param {string} label the field's name, for screen readers and messages
 * @returns {Editor}
 */
export function makeEditor(shape, change, label = "") {
    switch (shape.kind) {
        case "struct":
            return structEditor(shape.fields ?? {}, change);
        case "bool": {
            const box = Object.assign(input("checkbox"), {ariaLabel: label});
            box.onchange = () => change(box.checked);
            return {root: box, show: (value) => (box.checked = Boolean(value))};
        }
        case "enum": {
            const menu = Object.assign(select(shape.constants ?? [], change), {ariaLabel: label});
            return {
                root: menu,
                show: (value) => document.activeElement !== menu && (menu.value = String(value))
            };
        }
        case "integer":
            return numberBox(label, change, {...shape, stride: 1});
        case "number":
            return numberBox(label, change, {...shape, stride: 0.1});
        case "vector":
            return vectorEditor(label, change, {names: ["x", "y", "z", "w"], stride: 0.1});
        case "rotation":
            return rotationEditor(label, change);
        case "color":
            return colorEditor(label, change);
        case "text":
            return stringBox(label, change);
        case "handle":
            return textBox(label, (value) => String(value ?? ""), (text) => text || null, change);
        default:
            return jsonBox(label, change);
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
