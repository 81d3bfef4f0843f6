// One page of the entity tree, or of a search. The game looks for a moment at a time, so a page may
// take many calls to fill.
import {button, card, count, input, make, setTabStop, setText, steerByKeys} from "./dom.js";
import {read} from "./link.js";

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
        this.rows =
            Object.assign(make("div", "scroll grow"), {role: "tree", ariaLabel: "Entities"});
        steerByKeys(this.rows);
        this.progress = make("span", "dim grow");
        this.back = button("Previous", () => this.turnTo(this.cursors.slice(0, -1)));
        this.on = button("Next", () => this.turnTo([...this.cursors, this.next ?? 0]));
        this.root = card(
            "Entities", [this.search, ...tools], this.rows,
            make("div", "row", this.progress, this.back, this.on));
        this.cursors = [0];  // of this page and those before it
        /** @type {number | undefined} */
        this.next = undefined;
        /** @type {Map<string, number>} the open entities, each with its page of children, from 0 */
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
            const part = await read(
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
     * Pages of children are counted from the first each time, since any child may have gone. If the
     * wanted page no longer exists, this gives the last that does.
     * @param {string} parent
     * @param {number} serial
     */
    async fetchChildren(parent, serial) {
        let number = 0, page = await this.fetchPage({parent}, 0, serial);
        for (; page.next && number < (this.open.get(parent) ?? 0); number++) {
            page = await this.fetchPage({parent}, page.next, serial);
        }
        return {number, page};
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
            if (entity.has_children && !this.search.value && this.open.has(entity.id)) {
                const {number, page: children} = await this.fetchChildren(entity.id, serial);
                number && rows.push(this.pager("Earlier children…", entity.id, number - 1, depth));
                rows.push(...(await this.rowsOf(children, depth + 1, serial)));
                children.next &&
                    rows.push(this.pager("More children…", entity.id, number + 1, depth));
            }
        }
        return rows;
    }

    /**
     * @param {string} label
     * @param {string} id
     * @param {number} number of the page that it leads to
     * @param {number} depth
     */
    pager(label, id, number, depth) {
        const row = Object.assign(make("div", "entity good", label), {role: "treeitem"});
        row.style.setProperty("--depth", String(depth + 2.7));
        row.dataset.key = `${id} page ${number}`;
        row.onclick = () => (this.open.set(id, number), this.load());
        return row;
    }

    /**
     * @param {EntityRow} entity
     * @param {number} depth
     */
    rowOf({id, name, has_children, components}, depth) {
        const opens = has_children && !this.search.value, isOpen = this.open.has(id);
        const flip = () => (this.open.delete(id) || this.open.set(id, 0), this.load());
        const toggle = Object.assign(
            button(opens ? (isOpen ? "▾" : "▸") : "", flip, "plain"),
            {disabled: !opens, tabIndex: -1, ariaHidden: "true"});
        const row = make(
            "div", "entity", toggle, name, make("span", "dim mono", id),
            make("span", "dim grow", components.join(", ")));
        Object.assign(
            row,
            {role: "treeitem", ariaLevel: depth + 1, ariaExpanded: opens ? String(isOpen) : null});
        row.style.setProperty("--depth", String(depth));
        row.dataset.id = row.dataset.key = id;
        row.onclick = () => this.pick(id);
        row.onkeydown = ({key}) =>
            void (opens && key === (isOpen ? "ArrowLeft" : "ArrowRight") && flip());
        return row;
    }

    async load() {
        const serial = ++this.serial, search = this.search.value;
        this.due = Infinity;
        this.isDear = false;
        try {
            const page = await this.fetchPage(
                {search, roots: !search}, this.cursors[this.cursors.length - 1], serial);
            if (!page.entities.length && this.cursors.length > 1 && serial === this.serial) {
                this.turnTo(this.cursors.slice(0, -1));  // all that was on this page has gone
                return;
            }
            const rows = await this.rowsOf(page, 0, serial);
            serial === this.serial && this.present(page, rows);
        } catch (error) {
            setText(this.progress, error instanceof Error ? error.message : String(error));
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
        const wanted = rows.map((row) => `${row.textContent}${row.dataset.key}`).join("\n");
        if (wanted !== this.shown) {
            this.shown = wanted;
            this.replaceRows(rows);
        }
        this.next = page.next;
        this.on.disabled = page.next === undefined;
        this.back.disabled = this.cursors.length === 1;
        setText(this.progress, rows.length ? `Page ${this.cursors.length}` : "Nothing found");
    }

    /**
     * The focus stays on its row, or in its place if that has gone.
     * @param {HTMLElement[]} rows
     */
    replaceRows(rows) {
        const former = [...this.rows.querySelectorAll("div")];
        const place = former.findIndex((row) => row.contains(document.activeElement));
        this.rows.replaceChildren(...rows);
        setTabStop(this.rows);
        if (place >= 0) {
            const same = rows.find((row) => row.dataset.key === former[place].dataset.key);
            (same ?? rows[Math.min(place, rows.length - 1)])?.focus({preventScroll: Boolean(same)});
        }
        this.mark(this.chosen);
    }

    /** @param {string} id */
    mark(id) {
        this.chosen = id;
        for (const row of this.rows.querySelectorAll("div")) {
            row.classList.toggle("chosen", row.dataset.id === id);
            row.setAttribute("aria-selected", String(row.dataset.id === id));
        }
        setTabStop(this.rows);
    }

    refresh() { Date.now() >= this.due && this.load(); }
}
