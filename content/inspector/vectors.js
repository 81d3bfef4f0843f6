// Editors for values of several numbers: vectors, rotations and colours.
import {numberBox} from "./boxes.js";
import {input, make} from "./dom.js";

/** @typedef {import("./replies.js").Json} Json */
/** @typedef {import("./editor.js").Editor} Editor */
/** @typedef {(numbers: Array<*>) => void} ChangeAll */

const DEGREE = Math.PI / 180;

/** @param {Json} value */
const asList = (value) => (Array.isArray(value) ? value : []);

/**
 * @param {string} label
 * @param {ChangeAll} change
 * @param {{names: string[], stride: number}} parts a longer list than `names` is numbered
 * @returns {Editor}
 */
export function vectorEditor(label, change, {names, stride}) {
    const root = Object.assign(make("div", "parts"), {role: "group", ariaLabel: label});
    /** @type {Editor[]} */
    const boxes = [];
    /** @type {Json[]} */
    let latest = [];
    /** @param {number} index */
    const addBox = (index) => {
        const name = latest.length > names.length ? String(index) : names[index];
        const box = numberBox(
            `${label} ${name}`,
            (part) => change((latest = latest.map((old, at) => (at === index ? part : old)))),
            {stride, isPart: true});
        root.append(make("label", "", make("span", "dim", name), box.root));
        return box;
    };
    /** @param {Json} value */
    const show = (value) => {
        latest = asList(value);
        root.classList.toggle("matrix", latest.length > 4);
        latest.forEach((number, i) => (boxes[i] ??= addBox(i)).show(number));
    };
    return {root, show};
}

/**
 * Pitch, yaw and roll in degrees, which the game also reads.
 * @param {number[]} quaternion
 */
function toAngles([x, y, z, w]) {
    const sine = 2 * (w * x - y * z);
    const radians =
        Math.abs(sine) > 0.999999 ? [(Math.sign(sine) * Math.PI) / 2, 2 * Math.atan2(y, w), 0] : [
            Math.asin(sine), Math.atan2(2 * (w * y + x * z), 1 - 2 * (x * x + y * y)),
            Math.atan2(2 * (w * z + x * y), 1 - 2 * (x * x + z * z))
        ];
    return radians.map((angle) => +(angle / DEGREE).toFixed(4));
}

/**
 * @param {number[]} angles
 * @param {number[]} quaternion
 */
function isSameRotation(angles, quaternion) {
    const [sp, sy, sr] = angles.map((angle) => Math.sin((angle * DEGREE) / 2));
    const [cp, cy, cr] = angles.map((angle) => Math.cos((angle * DEGREE) / 2));
    const turned = [
        cy * sp * cr + sy * cp * sr, sy * cp * cr - cy * sp * sr, cy * cp * sr - sy * sp * cr,
        cy * cp * cr + sy * sp * sr
    ];
    return [1, -1].some(
        (sign) => turned.every((part, i) => Math.abs(part - sign * quaternion[i]) < 1e-5));
}

/**
 * A rotation has more than one set of angles: 120, 0, 0 is also 60, 180, 180. So the typed ones
 * stay while they fit the game's value, and none changes while the focus is among them.
 * @param {string} label
 * @param {ChangeAll} change
 * @returns {Editor}
 */
export function rotationEditor(label, change) {
    /** @type {number[] | null} */
    let angles = null;
    const editor = vectorEditor(
        label, (typed) => change((angles = typed)), {names: ["pitch", "yaw", "roll"], stride: 5});
    /** @param {Json} value */
    const show = (value) => {
        const quaternion = asList(value);
        if (!angles ||
            !(editor.root.contains(document.activeElement) || isSameRotation(angles, quaternion))) {
            angles = quaternion.length === 3 ? quaternion : toAngles(quaternion);
        }
        editor.show(angles);
    };
    return {root: editor.root, show};
}

/** @param {number} linear */
function toHex(linear) {
    const encoded = linear > 0.0031308 ? 1.055 * linear ** (1 / 2.4) - 0.055 : 12.92 * linear;
    return Math.round(Math.min(Math.max(encoded || 0, 0), 1) * 255).toString(16).padStart(2, "0");
}

/** @param {string} hex */
function toLinear(hex) {
    const encoded = parseInt(hex, 16) / 255;
    return encoded > 0.04045 ? ((encoded + 0.055) / 1.055) ** 2.4 : encoded / 12.92;
}

/**
 * Linear numbers, beside a picker that works in sRGB and leaves the alpha alone.
 * @param {string} label
 * @param {ChangeAll} change
 * @returns {Editor}
 */
export function colorEditor(label, change) {
    /** @type {number[]} */
    let color = [];
    /** @param {number[]} edited */
    const edit = (edited) => (show(edited), change(edited));
    const numbers = vectorEditor(label, edit, {names: ["r", "g", "b", "a"], stride: 0.1});
    const picker = Object.assign(input("color"), {ariaLabel: `${label} picker`});
    picker.oninput = () =>
        edit([...[1, 3, 5].map((at) => toLinear(picker.value.slice(at, at + 2))), color[3]]);
    /** @param {Json} value */
    function show(value) {
        color = asList(value);
        numbers.show(color);
        picker.parentNode ?? numbers.root.append(picker);
        if (document.activeElement !== picker) {
            picker.value = `#${color.slice(0, 3).map(toHex).join("")}`;
        }
    }
    return {root: numbers.root, show};
}
