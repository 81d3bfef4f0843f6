// The modules: their graph, their status, and the chosen one's state.
import {act, actOnField, button, card, count, make, setText, Table} from "./dom.js";
import {Slot} from "./editor.js";
import {Graph} from "./graph.js";

/** @typedef {import("./replies.js").Module} Module */

/** @param {Module} module */
const moodOf = ({status}) => (status.state !== "running" ? "bad" : status.refusal ? "warning" : "");

/**
 * @param {Module} module
 * @param {string} role
 */
const linksOf = ({links}, role) => links.filter((link) => link.role === role);

/** @param {Module} module */
function describe(module) {
    const lines =
        [["Provides", "provides"], ["Needs", "uses"], ["Can use", "optional"]]
            .map(([label, role]) => [label, linksOf(module, role).map(({name}) => name).join(", ")])
            .concat([["Library", module.status.path]]);
    return lines.filter(([, text]) => text)
        .map(([label, text]) => label.padEnd(10) + text)
        .join("\n");
}

/** @returns {import("./replies.js").View} */
export function modulesView() {
    /** @type {Module[]} */
    let modules = [];
    let chosen = "", asked = "";
    /** @param {string} name */
    const pick = (name) => ((chosen = name), (state.root.hidden = true), draw(), reveal());
    const graph = new Graph(pick), state = new Slot();
    const table =
        new Table(["Module", "State", ">Generation", ">Last reload", ">Last fault"], pick);
    const title = make("span"), about = make("pre", "dim"), trouble = make("pre", "bad");
    const reload = button("Reload", () => act("reload", {module: chosen}));
    const reset = button("Reset", () => act("reset", {module: chosen}));
    const details = card(title, [reload, reset], about, trouble, state.root);
    details.classList.add("pinned");
    const reveal = () => details.scrollIntoView({block: "nearest"});
    const current = () => modules.find(({name}) => name === chosen);

    function draw() {
        graph.draw(
            modules.map((module) => ({
                            key: module.name,
                            label: module.name,
                            style: moodOf(module),
                            needs: [
                                ...new Set(linksOf(module, "uses").map(({provider}) => provider))
                            ].filter((name) => name !== module.name),
                        })),
            chosen);
        table.fill(modules.map(
            (module) => ({
                key: module.name,
                style: module.name === chosen ? "chosen" : "",
                cells: [
                    module.name, {text: module.status.state, style: moodOf(module) || "good"},
                    count(module.status.generation),
                    module.status.generation > 1 ? `frame ${count(module.status.reloaded_in)}` :
                                                   "–",
                    module.status.fault ?
                        {text: `frame ${count(module.status.faulted_in)}`, style: "bad"} :
                        "–"
                ],
            })));
        const module = current();
        reset.hidden = reload.hidden = !module?.status.reloadable;
        setText(title, module?.name ?? "No module");
        setText(
            about,
            module ? describe(module) :
                     "Choose one to see its links, its last fault and its state.");
        setText(
            trouble, [module?.status.refusal, module?.status.fault].filter(Boolean).join("\n\n"));
    }

    return {
        root: make(
            "div", "stack",
            card(
                "Module graph", [make("span", "dim", "each needs those to its right")], graph.root),
            make("div", "columns", card("Modules", [], table.root), details)),
        wants(slow) {
            asked = chosen;
            return {
                ...(slow && {modules: {}}),
                ...(current()?.has_state && {get: {module: chosen, shapes: true}})
            };
        },
        show({modules: fresh, get}) {
            const module = asked;
            modules = fresh?.modules ?? modules;
            fresh && draw();
            const wasHidden = state.root.hidden;
            state.root.hidden = !get || module !== chosen;
            if (get && "state" in get && module === chosen) {
                state.show(
                    module, get.shape, get.state,
                    (patch) => actOnField("set", {module}, {state: patch}));
                wasHidden && reveal();
            }
        },
    };
}
