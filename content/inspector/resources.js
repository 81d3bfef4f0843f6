// The resources: a page of them, who uses whom, and the latest loads.
import {act, button, bytes, card, count, input, make, milliseconds, setText, Table} from "./dom.js";
import {Graph, reach} from "./graph.js";

/** @typedef {import("./replies.js").Resource} Resource */

const PAGE = 100;

/**
 * The whole page, or all that leads to and from the chosen one.
 * @param {Resource[]} resources
 * @param {string} chosen
 */
function graphOf(resources, chosen) {
    /** @type {Map<string, import("./graph.js").GraphNode>} */
    const nodes = new Map();
    /**
     * @param {string} key
     * @param {string} style
     */
    const node = (key, style = "") => {
        const found = nodes.get(key) ?? {key, label: key, needs: [], style};
        nodes.set(key, found);
        return found;
    };
    for (const {path, error, uses, used_by, held_by} of resources) {
        node(path).style = error ? "bad" : "";
        uses.forEach((used) => node(path).needs.push(node(used).key));
        used_by.forEach((user) => node(user).needs.push(path));
        held_by.forEach((holder) => node(`module ${holder}`, "good").needs.push(path));
    }
    const all = [...nodes.values()].map((each) => ({...each, needs: [...new Set(each.needs)]}));
    const near = new Set([
        chosen, ...reach(chosen, (key) => nodes.get(key)?.needs ?? []),
        ...reach(
            chosen, (key) => all.filter(({needs}) => needs.includes(key)).map((user) => user.key))
    ]);
    return nodes.has(chosen) ? all.filter(({key}) => near.has(key)) : all;
}

/**
 * @param {Resource} resource
 * @param {string} chosen
 * @returns {import("./dom.js").Row}
 */
function rowOf(
    {
        path,
        type,
        state,
        error,
        references,
        held_by,
        used_by,
        gpu,
        gpu_bytes,
        bytes: size,
        load_microseconds
    },
    chosen) {
    return {
        key: path,
        style: path === chosen ? "chosen" : "",
        cells: [
            path, type, {text: state, style: error ? "bad" : "good"}, count(references),
            {text: [...held_by, ...used_by].join(", "), style: "dim clip"},
            gpu_bytes ? `${gpu}, ${bytes(gpu_bytes)}` :
                gpu === "absent" ? "–" :
                                   gpu,
            bytes(size), milliseconds(load_microseconds)
        ],
    };
}

/** @returns {import("./replies.js").View} */
export function resourcesView() {
    /** @type {Resource[]} */
    let resources = [];
    let chosen = "", skip = 0, stale = true, beat = 0;
    /** @param {string} path */
    const pick = (path) => ((chosen = chosen === path ? "" : path), draw());
    /** @param {number} first */
    const turnTo = (first) => ((skip = first), (stale = true));
    const table = new Table(
        ["Path", "Type", "State", ">References", "Holders", "GPU", ">Size", ">Load, ms"], pick);
    const loads = new Table([">Frame", "Path", "Loader", ">Time, ms", "Error"]),
          graph = new Graph(pick);
    const search = input("search", "Path"), failed = input("checkbox"), range = make("span", "dim"),
          error = make("pre", "bad");
    const back = button("Previous", () => turnTo(Math.max(skip - PAGE, 0))),
          on = button("Next", () => turnTo(skip + PAGE));
    const reload = button("Reload", () => act("reload", {resource: chosen}));
    search.oninput = () => turnTo(0);
    failed.onchange = () => turnTo(skip);
    table.root.classList.add("limited");
    loads.root.classList.add("limited");

    function draw() {
        const resource = resources.find(({path}) => path === chosen);
        table.fill(resources.map((each) => rowOf(each, chosen)));
        graph.draw(graphOf(resources, chosen), chosen);
        reload.hidden = !resource;
        setText(error, resource?.error ?? "");
    }

    return {
        root: make(
            "div", "stack", card("Resources", [range, search, back, on], table.root),
            card(
                "Dependencies",
                [
                    make("span", "dim", "each uses those to its right; choose one to narrow it"),
                    reload
                ],
                error, graph.root),
            card("Load history", [make("label", "row", failed, "Only failures")], loads.root)),
        wants(slow) {
            const due = stale || (slow && ++beat % 2 === 0);
            stale = false;
            return {...(due && {
                resources: {search: search.value, skip, limit: PAGE},
                loads: {failed: failed.checked}
            })};
        },
        show(replies) {
            if (replies.resources) {
                const {total} = replies.resources;
                resources = replies.resources.resources;
                setText(
                    range,
                    `${count(Math.min(skip + 1, total))}–${count(skip + resources.length)} of ${
                        count(total)}`);
                back.disabled = skip === 0;
                on.disabled = skip + PAGE >= total;
                draw();
            }
            replies.loads &&
                loads.fill(replies.loads.loads.map(
                    (load) => ({
                        cells: [
                            count(load.frame), load.path, load.loader,
                            milliseconds(load.seconds * 1e6), {text: load.error, style: "bad wrap"}
                        ],
                    })));
        },
    };
}
