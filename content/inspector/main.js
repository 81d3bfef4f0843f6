// The page: its header, its tabs, and the loop that feeds the tab that shows.
import {commandsView} from "./commands.js";
import {act, button, card, count, entry, keepEdits, make, select, setText, tell} from "./dom.js";
import {entitiesView} from "./entities.js";
import {eventsView} from "./events.js";
import {framesView} from "./frames.js";
import {forgetReplies, poll, setToken, token, TokenError} from "./link.js";
import {logView} from "./log.js";
import {memoryView} from "./memory.js";
import {modulesView} from "./modules.js";
import {panelsView} from "./panels.js";
import {resourcesView} from "./resources.js";
import {TimelineBar} from "./timeline.js";

const PERIOD = 100, RETRY = 500, SLOW = 5;
// A game that runs one frame a second still answers within this many milliseconds.
const PATIENCE = 2000;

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
let beat = 0, paused = false, lastRun = "";

/** @param {string} command */
const saveWith = (command) =>
    act(command).then((reply) => reply && tell(`Saved ${reply.file}`, "good"));

const facts = make("span", "dim grow"), main = make("main");
const tokenBox = entry("Token, then Enter", setToken), tokenHint = make("p");
const tokenCard =
    Object.assign(card("This page needs the game's token", [], tokenHint), {id: "token"});
const connection = Object.assign(make("span"), {id: "connection", role: "status"});
const problems = Object.assign(make("div"), {id: "problems"});
const pause = button("Pause", () => act(paused ? "resume" : "pause"));
const speed = select(
    ["0.1×", "0.25×", "0.5×", "1×", "2×", "4×"],
    (chosen) => act("speed", {scale: parseFloat(chosen)}));
const undo = button("Undo", () => act("undo")), redo = button("Redo", () => act("redo"));
const keep = button("Keep", () => keepEdits({}));
const controls = make(
    "div", "row", pause, button("Step", () => act("step")), speed, undo, redo, keep,
    button("Save", () => saveWith("save")), button("Screenshot", () => saveWith("screenshot")));
const timeline = new TimelineBar();
const tabs = Object.keys(makers).map((name) => button(name, () => open(name)));
tokenCard.hidden = tokenBox.hidden = controls.hidden = true;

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

const CONNECTIONS = {
    live: {text: "Live", mood: "good"},
    stalled: {text: "Not responding: the game is stopped or busy", mood: "warning"},
    locked: {text: "Token needed", mood: "warning"},
    lost: {text: "Reconnecting…", mood: "bad"},
};

/** @param {keyof CONNECTIONS} state */
function showConnection(state) {
    setText(connection, `● ${CONNECTIONS[state].text}`);
    connection.className = CONNECTIONS[state].mood;
    document.body.className = state;
    controls.hidden = state !== "live";
    tokenCard.hidden = tokenBox.hidden = state !== "locked";
    setText(
        tokenHint,
        (token() ? "The game did not accept the token that this tab has. " : "") +
            "Paste the address that the game printed at its start into the box above. " +
            "Set GRAFT_TOKEN to keep one token from run to run.");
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
    showConnection("live");
}

/** @param {import("./replies.js").Unkept} unkept */
function showUnkept({edits, ...stack}) {
    undo.disabled = !stack.undo;
    redo.disabled = !stack.redo;
    keep.disabled = !edits.length;
    keep.classList.toggle("on", edits.length > 0);
    keep.title = `Write the edits to ${[...new Set(edits.map(({file}) => file))].join(", ")}`;
}

/** @param {NonNullable<import("./replies.js").Replies["problems"]>} reply */
function showProblems(reply) {
    const texts =
        reply.problems.map(({event, name, reason}) => `${event}: ${name}\n${reason}`).reverse();
    texts.join("") !== problems.textContent &&
        problems.replaceChildren(...texts.map((text) => make("pre", "", text)));
}

/**
 * Gives undefined if the game has not answered, and then shows why.
 * @param {Record<string, import("./replies.js").Arguments>} commands
 */
function ask(commands) {
    const timer = setTimeout(() => showConnection("stalled"), PATIENCE);
    return poll(commands, (text) => tell(text, "bad"))
        .catch((error) => void showConnection(error instanceof TokenError ? "locked" : "lost"))
        .finally(() => clearTimeout(timer));
}

async function refresh() {
    const slow = beat++ % SLOW === 0, view = views.get(tab);
    const seldom = slow && {problems: {}, unkept: {}};
    const answer = await ask({status: {}, timeline: {}, ...seldom, ...view?.wants(slow)});
    if (!answer?.replies.status) {
        answer && showConnection("lost");
        beat = 0;
        return false;
    }
    const {replies, isOutdated} = answer, {run} = answer.replies.status;
    const isNewRun = lastRun && run !== lastRun;
    lastRun = run;
    isOutdated || timeline.show(replies.timeline, answer.replies.status.paused);
    showStatus(answer.replies.status);
    replies.problems && showProblems(replies.problems);
    replies.unkept && showUnkept(replies.unkept);
    if (isNewRun) {
        forgetReplies();
        views.clear();
        open(tab);
    } else if (isOutdated) {
        beat = 0;  // showing it would put old numbers back in boxes that were just edited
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
        make("h1", "", "Graft"), facts, controls, tokenBox, connection),
    make("nav", "", ...tabs), problems, tokenCard, main, timeline.root);
open(tab);
loop();
