// The connection to the game. The page asks and the game answers, so a page that is slow or hidden
// costs the game less. Where the game has no WebSocket to spare, plain requests do the same work.

/** @typedef {import("./replies.js").Arguments} Arguments */
/** @typedef {import("./replies.js").Replies} Replies */
/** @typedef {Record<string, *>} Reply */

/** @type {WebSocket | null} */
let socket = null;
let hasTriedSocket = false;

// A value of any size may be on show, and writing it takes the game's time. So the larger the reply
// to one of these, the longer it stands in for the next ones.
const OF_ANY_SIZE = ["get", "panels"], BYTES_A_MILLISECOND = 50, REST_AFTER_REFUSAL = 60000;
/** @type {Map<string, {given: string, reply: Reply, until: number}>} by command */
const recent = new Map();

// The user's commands go one at a time, so that they arrive in order.
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
/** @type {{topic: string, given: Arguments, reply: Promise<Reply>} | null} the last, until sent */
let unsent = null;
let queued = 0, answered = 0;

const NO_ANSWER = "The game cannot be reached. It may have ended.";

/** The game has refused the token, or there is none. */
export class TokenError extends Error {}

/** @param {string} text a token, or an address that ends with one */
export function setToken(text) {
    const inAddress = new URLSearchParams(text.trim().split("#")[1]).get("token");
    sessionStorage.setItem("token", inAddress ?? text.trim());
}

/** Moves a token from the address to the tab's storage, so that it is not seen or bookmarked. */
export function token() {
    if (location.hash.startsWith("#token=")) {
        setToken(location.hash);
        history.replaceState(null, "", "/");
    }
    return sessionStorage.getItem("token") ?? "";
}

/**
 * Drops the place in the request and the name of the argument, since the user wrote neither.
 * @param {string} message
 */
function inPagesWords(message) {
    return `Refused: ${message.replace(/^request:\d+:\d+: (components\.|state\.|value: )?/, "")}`;
}

/**
 * @param {string} path
 * @param {object} body
 * @returns {Promise<Reply>}
 */
async function post(path, body) {
    const headers = {Authorization: `Bearer ${token().replace(/[^!-~]/g, "?")}`};
    const response =
        await fetch(path, {method: "POST", headers, body: JSON.stringify(body)}).catch(() => null);
    const reply = await response?.json().catch(() => null);
    if (response?.status === 401) {
        throw new TokenError("The game needs its token. Paste it where the page asks for it.");
    }
    if (!response?.ok || !reply) {
        throw new Error(reply ? inPagesWords(reply.error) : NO_ANSWER);
    }
    return reply;
}

/**
 * Runs a command that changes nothing, and throws its error.
 * @param {string} name
 * @param {Arguments} given
 */
export function read(name, given) { return post(`/api/${encodeURIComponent(name)}`, given); }

/**
 * Runs a command after those before it, and throws its error.
 * @param {string} name
 * @param {Arguments} given
 * @param {string} topic if the last command has the same and still waits, this one replaces it
 */
export function call(name, given = {}, topic = "") {
    if (topic && unsent?.topic === topic) {
        unsent.given = given;
        return unsent.reply;
    }
    const reply = queue.then(() => {
        unsent = unsent === command ? null : unsent;
        return read(name, command.given).finally(() => (answered++, recent.clear()));
    });
    /** @type {NonNullable<typeof unsent>} */
    const command = {topic, given, reply};
    unsent = command;
    queued++;
    queue = reply.catch(() => {});
    return reply;
}

/** Drops the replies that were kept, which are wrong once the game has started again. */
export function forgetReplies() { recent.clear(); }

/** @returns {Promise<WebSocket | null>} */
function openSocket() {
    return new Promise((resolve) => {
        const opened =
            new WebSocket(`ws://${location.host}/api?token=${encodeURIComponent(token())}`);
        opened.onopen = () => resolve(opened);
        opened.onerror = () => resolve(null);
    });
}

/**
 * @param {WebSocket} open
 * @param {object} message
 * @returns {Promise<Reply>}
 */
function exchange(open, message) {
    return new Promise((resolve, reject) => {
        open.onclose = () => reject(new Error(NO_ANSWER));
        open.onmessage = (event) => {
            const reply = JSON.parse(event.data);
            typeof reply.error === "string" ? reject(new Error(reply.error)) : resolve(reply);
        };
        open.readyState === WebSocket.OPEN ? open.send(JSON.stringify(message)) :
                                             reject(new Error(NO_ANSWER));
    });
}

/**
 * @param {Record<string, Arguments>} commands
 * @param {(text: string) => void} complain
 */
async function askSparingly(commands, complain) {
    const asked = {...commands};
    /** @type {Reply} */
    const replies = {};
    for (const [name, {given, reply, until}] of recent) {
        if (given === JSON.stringify(commands[name]) && Date.now() < until) {
            replies[name] = reply;
            delete asked[name];
        }
    }
    Object.assign(replies, await (socket ? exchange(socket, asked) : post("/api", asked)));
    for (const name of OF_ANY_SIZE.filter((each) => each in asked)) {
        const reply = replies[name], isTooLarge = /^the reply cannot/.test(reply.error);
        const rest =
            isTooLarge ? REST_AFTER_REFUSAL : JSON.stringify(reply).length / BYTES_A_MILLISECOND;
        recent.set(name, {given: JSON.stringify(asked[name]), reply, until: Date.now() + rest});
        isTooLarge && complain("This is not shown, because it is larger than 4 MiB.");
    }
    return replies;
}

/**
 * Runs several commands in one frame. It throws if the game cannot be reached, and may be called
 * again to reconnect. `isOutdated` says that the replies may lack a change that the user has made.
 * @param {Record<string, Arguments>} commands
 * @param {(text: string) => void} complain about a value that is too large to show
 * @returns {Promise<{replies: Replies, isOutdated: boolean}>}
 */
export async function poll(commands, complain) {
    const answeredBefore = answered;
    try {
        const all = await askSparingly(commands, complain);
        if (!hasTriedSocket) {
            hasTriedSocket = true;
            socket = await openSocket();
        }
        const isOutdated = answeredBefore !== queued;
        isOutdated && recent.clear();
        return {
            replies: Object.fromEntries(Object.entries(all).filter(([, reply]) => !reply.error)),
            isOutdated
        };
    } catch (error) {
        socket?.close();
        socket = null;
        hasTriedSocket = false;
        recent.clear();
        throw error;
    }
}
