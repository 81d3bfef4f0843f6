// The connection to the game. The page asks and the game answers, so a page that is slow or hidden
// costs the game less. Without the token there is no WebSocket, and plain requests stand in.

/** @typedef {import("./replies.js").Arguments} Arguments */
/** @typedef {import("./replies.js").Replies} Replies */

/** @type {WebSocket | null} */
let socket = null;
/** @type {string | null} the token with which a socket was last tried on this run of the game */
let tried = null;

// A value of any size may be on show, and writing it takes the game's time. So the larger the reply
// to one of these, the longer it stands in for the next ones.
const OF_ANY_SIZE = ["get", "panels"], BYTES_A_MILLISECOND = 50, REST_AFTER_REFUSAL = 60000;
/** @type {Map<string, {given: string, reply: Record<string, *>, until: number}>} by command */
const recent = new Map();

/** Moves a token from the address to the tab's storage, so that it is not seen or bookmarked. */
function token() {
    const given = /^#token=(\w+)$/.exec(location.hash);
    if (given) {
        sessionStorage.setItem("token", given[1]);
        history.replaceState(null, "", "/");
    }
    return sessionStorage.getItem("token") ?? "";
}

/** @param {string} text a token, or an address that ends with one */
export function setToken(text) {
    sessionStorage.setItem("token", /\w*$/.exec(text.trim())?.[0] ?? "");
}

export function mayChange() { return socket !== null; }

/**
 * @param {string} path
 * @param {object} body
 * @returns {Promise<Record<string, *>>}
 */
async function post(path, body) {
    const response = await fetch(path, {
        method: "POST",
        headers: {Authorization: `Bearer ${token()}`},
        body: JSON.stringify(body),
    });
    const reply = await response.json();
    if (!response.ok) {
        throw new Error(reply.error);
    }
    return reply;
}

/**
 * Runs one command, and throws its error.
 * @param {string} name
 * @param {Arguments} given
 */
export function call(name, given = {}) {
    return post(`/api/${encodeURIComponent(name)}`, given)
        .finally(() => name === "query" || recent.clear());
}

/** @returns {Promise<WebSocket | null>} */
function openSocket() {
    return new Promise((resolve) => {
        const opened = new WebSocket(`ws://${location.host}/api?token=${token()}`);
        opened.onopen = () => resolve(opened);
        opened.onerror = () => resolve(null);
    });
}

/**
 * @param {WebSocket} open
 * @param {object} message
 * @returns {Promise<Record<string, *>>}
 */
function exchange(open, message) {
    return new Promise((resolve, reject) => {
        open.onclose = () => reject(new Error("the game has gone"));
        open.onmessage = (event) => {
            const reply = JSON.parse(event.data);
            typeof reply.error === "string" ? reject(new Error(reply.error)) : resolve(reply);
        };
        open.readyState === WebSocket.OPEN ? open.send(JSON.stringify(message)) :
                                             reject(new Error("the game has gone"));
    });
}

/**
 * @param {Record<string, Arguments>} commands
 * @param {(text: string) => void} complain
 */
async function askSparingly(commands, complain) {
    const asked = {...commands};
    /** @type {Record<string, *>} */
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
        isTooLarge && complain(`This is not shown: ${reply.error}`);
    }
    return replies;
}

/**
 * Runs several commands in one frame. It throws if the game cannot be reached, and may be called
 * again to reconnect.
 * @param {Record<string, Arguments>} commands
 * @param {(text: string) => void} complain about a value that is too large to show
 * @returns {Promise<Replies>}
 */
export async function poll(commands, complain) {
    try {
        const replies = await askSparingly(commands, complain);
        if (token() && token() !== tried) {
            tried = token();
            socket?.close();
            socket = await openSocket();
        }
        return Object.fromEntries(Object.entries(replies).filter(([, reply]) => !reply.error));
    } catch (error) {
        socket?.close();
        socket = tried = null;
        recent.clear();
        throw error;
    }
}
