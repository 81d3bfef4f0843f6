// The panels that modules have added.
import {Chart} from "./chart.js";
import {act, actOnField, button, card, make, setText} from "./dom.js";
import {makeEditor} from "./editor.js";

/** @typedef {import("./replies.js").Panel["rows"][number]} PanelRow */

/**
 * @param {string} panel
 * @param {PanelRow} row
 * @returns {{root: HTMLElement, show: (row: PanelRow) => void}}
 */
function widgetOf(panel, {kind, label, shape}) {
    if (kind === "button") {
        return {
            root: make("div", "", button(label, () => act("use_panel", {panel, label}))),
            show: () => {}
        };
    }
    if (kind === "plot") {
        const chart = new Chart("small");
        return {
            root: make("div", "dim", label, chart.root),
            show: ({value}) => Array.isArray(value) && chart.draw({
                curves: [value],
                span: value.length,
                format: (number) => String(+number.toPrecision(4))
            }),
        };
    }
    if (shape) {
        const editor = makeEditor(
            {kind: "struct", fields: {[label]: shape}},
            (patch) => actOnField("use_panel", {panel, label}, {value: Object(patch)[label]}));
        return {root: editor.root, show: ({value}) => editor.show({[label]: value})};
    }
    const text = make("p");
    return {root: text, show: (row) => setText(text, row.label)};
}

/** @returns {import("./replies.js").View} */
export function panelsView() {
    const root = make("div", "columns tiles");
    /** @type {ReturnType<typeof widgetOf>[][]} */
    let widgets = [];
    let built = "";
    return {
        root,
        wants: () => ({panels: {}}),
        show(replies) {
            const panels = replies.panels?.panels ?? [];
            const wanted = JSON.stringify(panels.map(
                ({title, rows}) => [title, rows.map(({kind, label, shape}) => kind !== "text" && [
                    label, shape
                ])]));
            if (wanted !== built) {
                built = wanted;
                widgets = panels.map(({title, rows}) => rows.map((row) => widgetOf(title, row)));
                root.replaceChildren(...panels.map(
                    ({title}, i) => card(title, [], ...widgets[i].map((widget) => widget.root))));
                panels.length ||
                    root.append(card(
                        "No panels", [],
                        make(
                            "p", "dim",
                            "A module adds one with gft_inspect->panel, in its attach.")));
            }
            panels.forEach(({rows}, i) => rows.forEach((row, at) => widgets[i][at].show(row)));
        },
    };
}
