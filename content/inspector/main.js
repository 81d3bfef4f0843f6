// The page: its header, its tabs, and the loop that feeds the tab that shows.
import {commandsView} from "./commands.js";
import {act, button, count, input, make, select, setText, tell} from "./dom.js";
import {entitiesView} from "./entities.js";
import {eventsView} from "./events.js";
import {framesView} from "./frames.js";
import {mayChange, poll, setToken} from "./link.js";
import {logView} from "./log.js";
import {memoryView} from "./memory.js";
import {modulesView} from "./modules.js";
import {panelsView} from "./panels.js";
import {resourcesView} from "./resources.js";

const PERIOD = 100, RETRY = 500, SLOW = 5;

/** @type {Record<string, () => import("./replies.js").View>} */
const makers = {
    Frames: framesView,
    Memory: memoryView,
    Entities: entitiesView,
    Modules: modulesView,
    Resources: resourcesView,
    Events: eventsView,
    Log: logView,
    Panels: panelsView,
    Commands: commandsView,
};
/** @type {Map<string, import("./replies.js").View>} */
const views = new Map();
let tab = sessionStorage.getItem("tab") ?? "Frames";
let beat = 0, paused = false, lastFrame = 0;

/** @param {string} command */
const saveWith = (command) =>
    act(command).then((reply) => reply && tell(`Saved ${reply.file}`, "good"));

const facts = make("span", "dim grow"), main = make("main"),
      token = input("text", "Paste the token to edit");
const connection = Object.assign(make("span"), {id: "connection"});
const problems = Object.assign(make("div"), {id: "problems"});
const pause = button("Pause", () => act(paused ? "resume" : "pause"));
const speed = select(
    ["0.1×", "0.25×", "0.5×", "1×", "2×", "4×"],
    (chosen) => act("speed", {scale: parseFloat(chosen)}));
const controls = make(
    "div", "row", pause, button("Step", () => act("step")), speed,
    button("Save", () => saveWith("save")), button("Screenshot", () => saveWith("screenshot")));
const tabs = Object.keys(makers).map((name) => button(name, () => open(name)));
token.onchange = () => (setToken(token.value), (token.value = ""));
token.hidden = controls.hidden = true;

/** @param {string} name */
function open(name) {
    tab = name in makers ? name : "Frames";
    const view = views.get(tab) ?? makers[tab]();
    views.set(tab, view);
    sessionStorage.setItem("tab", tab);
    tabs.forEach((each) => each.classList.toggle("on", each.textContent === tab));
    main.replaceChildren(view.root);
    beat = 0;
}

/**
 * @param {string} text
 * @param {string} className
 */
function showConnection(text, className) {
    setText(connection, `● ${text}`);
    connection.className = className;
    controls.hidden = className !== "good";
    token.hidden = className !== "warning";
}

/** @param {import("./replies.js").Status} status */
function showStatus(status) {
    const set = status.set.replace(/[\\/]graft\.json$|\.json$/, "").replace(/^.*[\\/]/, "");
    paused = status.paused;
    document.title = `${set} · Graft inspector`;
    setText(
        facts,
        `${set} · frame ${count(status.frame)} · step ${count(status.step)} · ${
            count(status.entities)} entities`);
    setText(pause, paused ? "Resume" : "Pause");
    pause.classList.toggle("on", paused);
    speed.value = document.activeElement === speed ? speed.value : `${status.scale}×`;
    showConnection(mayChange() ? "Live" : "Read only", mayChange() ? "good" : "warning");
}

async function refresh() {
    const slow = beat++ % SLOW === 0, view = views.get(tab);
    const replies = await poll(
                        {status: {}, ...(slow && {problems: {}}), ...view?.wants(slow)},
                        (text) => tell(text, "bad"))
                        .catch(() => undefined);
    if (!replies?.status) {
        showConnection("Reconnecting…", "bad");
        return false;
    }
    const isNewRun = replies.status.frame < lastFrame;
    lastFrame = replies.status.frame;
    showStatus(replies.status);
    if (replies.problems) {
        const texts =
            replies.problems.problems.map(({event, name, reason}) => `${event}: ${name}\n${reason}`)
                .reverse();
        texts.join("") !== problems.textContent &&
            problems.replaceChildren(...texts.map((text) => make("pre", "", text)));
    }
    if (isNewRun) {
        views.clear();
        open(tab);
    } else {
        view?.show(replies);
    }
    return true;
}

async function loop() {
    const began = performance.now();
    let period = RETRY;
    try {
        period = !document.hidden && (await refresh()) ? PERIOD : RETRY;
    } finally {
        setTimeout(loop, began + period - performance.now());
    }
}

document.body.append(
    make(
        "header", "", Object.assign(make("img"), {src: "icon.svg", alt: ""}),
        make("h1", "", "Graft"), facts, controls, token, connection),
    make("nav", "", ...tabs), problems, main);
open(tab);
loop();
