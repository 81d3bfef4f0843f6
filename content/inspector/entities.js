// The entity browser, with an editor for the chosen one.
import {act, actOnField, button, card, entry, keepEdits, make, setText} from "./dom.js";
import {makeEditor} from "./editor.js";
import {EntityList} from "./entity_list.js";
import {call} from "./link.js";

/** @typedef {import("./replies.js").Entity} Entity */

/**
 * @param {Entity} entity
 * @param {string} name
 */
function componentEditor({id, shapes}, name) {
    /** @param {import("./replies.js").Json} patch */
    const change = (patch) => actOnField("set", {entity: id}, {components: {[name]: patch}});
    const editor = makeEditor(shapes[name], change);
    const remove = Object.assign(
        button("×", () => act("set", {entity: id, components: {[name]: null}}), "plain"),
        {title: `Remove ${name}`, ariaLabel: `Remove ${name}`});
    const root = make(
        "div", "component", make("div", "row", make("h2", "grow good", name), remove), editor.root);
    root.dataset.component = name;
    return {name, root, editor};
}

/** @returns {import("./replies.js").View} */
export function entitiesView() {
    const title = make("span"), about = make("p", "dim"), components = make("div", "stack scroll");
    const added = entry(
        "Add a component",
        (name) => restructure("set", {entity: list.chosen, components: {[name]: {}}}));
    /** @type {ReturnType<typeof componentEditor>[]} */
    let editors = [];
    let built = "", asked = "";

    /**
     * @param {string} command
     * @param {import("./replies.js").Arguments} given
     */
    async function restructure(command, given) {
        const reply = await act(command, given);
        reply?.id && list.mark(reply.id);
        list.load();
    }
    /** @type {EntityList} */
    const list = new EntityList(
        (id) => (list.mark(id), call("follow", {entity: id}, "follow").catch(() => {})),
        [button("Spawn", () => restructure("spawn", {}))]);
    const destroy = button("Destroy", () => restructure("destroy", {entity: list.chosen}));
    const keep = button("Keep this", () => keepEdits({entity: list.chosen}));
    const revert = button("Revert", () => act("revert", {entity: list.chosen}));

    /** @param {Entity | undefined} entity */
    function present(entity) {
        added.hidden = destroy.hidden = !entity;
        keep.hidden = revert.hidden = !entity?.unkept;
        setText(title, entity ? entity.name || "Unnamed" : "No entity");
        setText(
            about,
            entity ? `${entity.id} · belongs to ${entity.owner || "no module"}` :
                asked ? `${asked} has been destroyed, or is too large to show.` :
                        "Choose one to see and edit its components.");
        const wanted = JSON.stringify([entity?.id, entity?.shapes]);
        if (wanted !== built) {
            built = wanted;
            editors = entity ?
                Object.keys(entity.shapes).map((name) => componentEditor(entity, name)) :
                [];
            components.replaceChildren(...editors.map(({root}) => root));
        }
        editors.forEach(({name, editor}) => editor.show(entity?.components[name] ?? null));
    }

    return {
        root: make(
            "div", "columns fill", list.root,
            card(title, [keep, revert, added, destroy], about, components)),
        wants() {
            list.refresh();
            asked = list.chosen;
            return {...(asked && {get: {entity: asked, shapes: true}})};
        },
        show: ({get}) => present(get && "id" in get ? get : undefined),
    };
}
