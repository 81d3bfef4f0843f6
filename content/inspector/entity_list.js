// One page of the entity tree, or of a search. The game looks for a moment at a time, so a page may
// take many calls to fill.
import {button, card, count, input, make, setText} from "./dom.js";
import {call} from "./link.js";

/** @typedef {import("./replies.js").EntityRow} EntityRow */
/** @typedef {{entities: EntityRow[], next?: number}} Page */

const PAGE = 100, REFRESH_MILLISECONDS = 1000;

export class EntityList {
    /**
     * @param {(id: string) => void} pick
     * @param {Node[]} tools
     */
    constructor(pick, tools) {
        this.pick = pick;
        this.chosen = "";
        this.search = input("search", "Name, component or id");
        this.search.oninput = () => this.turnTo([0]);
        this.rows = make("div", "scroll grow");
        this.progress = make("span", "dim grow");
        this.back = button("Previous", () => this.turnTo(this.cursors.slice(0, -1)));
        this.on = button("Next", () => this.turnTo([...this.cursors, this.next ?? 0]));
        this.root = card(
            "Entities", [this.search, ...tools], this.rows,
            make("div", "row", this.progress, this.back, this.on));
        this.cursors = [0];  // of this page and those before it
        /** @type {number | undefined} */
        this.next = undefined;
        /**
         * @type {Map<string, number[]>} the open entities, with the cursors of their children's
         *     pages
         */
        this.open = new Map();
        this.serial = 0;
        this.due = 0;
        this.shown = "";
    }

    /** @param {number[]} cursors */
    turnTo(cursors) {
        this.cursors = cursors;
        this.rows.scrollTop = 0;
        this.load();
    }

    /**
     * @param {import("./replies.js").Arguments} filter
     * @param {number} cursor
     * @param {number} serial
     * @returns {Promise<Page>}
     */
    async fetchPage(filter, cursor, serial) {
        /** @type {Page} */
        const page = {entities: [], next: cursor};
        for (let calls = 1;
             page.next !== undefined && page.entities.length < PAGE && serial === this.serial;
             calls++) {
            const part = await call(
                "query", {...filter, cursor: page.next, limit: PAGE - page.entities.length});
            page.entities.push(...part.entities);
            page.next = part.next;
            this.isDear ||= calls > 3;
            if (this.isDear && serial === this.serial) {
                setText(this.progress, `Looked through ${count(page.next ?? 0)}…`);
            }
        }
        return page;
    }

    /**
     * @param {Page} page
     * @param {number} depth
     * @param {number} serial
     * @returns {Promise<HTMLElement[]>}
     */
    async rowsOf(page, depth, serial) {
        const rows = [];
        for (const entity of page.entities) {
            rows.push(this.rowOf(entity, depth));
            const cursors =
                entity.has_children && !this.search.value ? this.open.get(entity.id) : undefined;
            if (cursors) {
                const children =
                    await this.fetchPage({parent: entity.id}, cursors[cursors.length - 1], serial);
                cursors.length > 1 &&
                    rows.push(
                        this.pager("Earlier children…", entity.id, cursors.slice(0, -1), depth));
                rows.push(...(await this.rowsOf(children, depth + 1, serial)));
                children.next &&
                    rows.push(this.pager(
                        "More children…", entity.id, [...cursors, children.next], depth));
            }
        }
        return rows;
    }

    /**
     * @param {string} label
     * @param {string} id
     * @param {number[]} cursors
     * @param {number} depth
     */
    pager(label, id, cursors, depth) {
        const row = make("div", "entity good", label);
        row.style.setProperty("--depth", String(depth + 2.7));
        row.dataset.cursors = String(cursors);
        row.onclick = () => (this.open.set(id, cursors), this.load());
        return row;
    }

    /**
     * @param {EntityRow} entity
     * @param {number} depth
     */
    rowOf({id, name, has_children, components}, depth) {
        const toggle = button(
            !has_children || this.search.value ? "" :
                this.open.has(id)              ? "▾" :
                                                 "▸",
            () => {
                this.open.delete(id) || this.open.set(id, [0]);
                this.load();
            },
            "plain");
        toggle.disabled = !toggle.textContent;
        const row = make(
            "div", "entity", toggle, name, make("span", "dim mono", id),
            make("span", "dim grow", components.join(", ")));
        row.style.setProperty("--depth", String(depth));
        row.dataset.id = id;
        row.onclick = () => this.pick(id);
        return row;
    }

    async load() {
        const serial = ++this.serial, search = this.search.value;
        this.due = Infinity;
        this.isDear = false;
        try {
            const page = await this.fetchPage(
                {search, roots: !search}, this.cursors[this.cursors.length - 1], serial);
            const rows = await this.rowsOf(page, 0, serial);
            serial === this.serial && this.present(page, rows);
        } catch (error) {
            setText(this.progress, String(error));
        }
        // A page that took a long search is renewed only on request.
        this.due = serial !== this.serial ? this.due :
            this.isDear                   ? Infinity :
                                            Date.now() + REFRESH_MILLISECONDS;
    }

    /**
     * @param {Page} page
     * @param {HTMLElement[]} rows
     */
    present(page, rows) {
        const wanted = rows.map((row) => `${row.textContent}${row.dataset.cursors}`).join("\n");
        if (wanted !== this.shown) {
            this.shown = wanted;
            this.rows.replaceChildren(...rows);
            this.mark(this.chosen);
        }
        this.next = page.next;
        this.on.disabled = page.next === undefined;
        this.back.disabled = this.cursors.length === 1;
        setText(this.progress, rows.length ? `Page ${this.cursors.length}` : "Nothing found");
    }

    /** @param {string} id */
    mark(id) {
        this.chosen = id;
        for (const row of this.rows.querySelectorAll("div")) {
            row.classList.toggle("chosen", row.dataset.id === id);
        }
    }

    refresh() { Date.now() >= this.due && this.load(); }
}
