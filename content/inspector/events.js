// How many events of each type there have been, and the latest with their fields.
import {card, count, make, setText, Table} from "./dom.js";

/** @param {import("./replies.js").Json} fields */
const spell = (fields) => Object.entries(Object(fields))
                              .map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
                              .join("   ");

/** @returns {import("./replies.js").View} */
export function eventsView() {
    let chosen = "", stale = false;
    /** @type {Map<string, {count: number, moment: number, rate: number}>} */
    const earlier = new Map();
    const types = new Table(
        ["Type", ">Count", ">A second", ">Last frame", "Last event"],
        (type) => ((chosen = type), (stale = true)));
    const latest = new Table([">Frame", "Fields"]), title = make("span");

    /** @param {import("./replies.js").Tally} tally */
    function rateOf({type, count: total}) {
        const before = earlier.get(type), moment = performance.now();
        if (!before || moment - before.moment > 900) {
            earlier.set(type, {
                count: total,
                moment,
                rate: before ? ((total - before.count) * 1000) / (moment - before.moment) : 0
            });
        }
        return Math.round(earlier.get(type)?.rate ?? 0);
    }

    return {
        root: make("div", "stack", card("Events", [], types.root), card(title, [], latest.root)),
        wants: (slow) => ({...((slow || stale) && {events: {type: chosen}})}),
        show({events}) {
            if (!events) {
                return;
            }
            stale = !chosen && events.events.length > 0;
            chosen ||= [...events.events].sort((a, b) => b.count - a.count)[0]?.type ?? "";
            setText(title, `The latest of ${chosen || "them"}`);
            types.fill(events.events.map(
                (tally) => ({
                    key: tally.type,
                    style: tally.type === chosen ? "chosen" : "",
                    cells: [
                        tally.type, count(tally.count), count(rateOf(tally)),
                        count(tally.latest[0]?.frame ?? 0),
                        {text: spell(tally.latest[0]?.fields ?? {}), style: "mono dim clip"}
                    ],
                })));
            latest.fill(
                (events.events.find(({type}) => type === chosen)?.latest ??
                 []).map(({frame, fields}) => ({
                             cells: [count(frame), {text: spell(fields), style: "mono wrap"}]
                         })));
        },
    };
}
