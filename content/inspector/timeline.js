// The timeline below every tab: its marks, the slider that seeks, and the buttons for steps and
// loops.
import {act, button, bytes, count, input, make, setText, tell} from "./dom.js";

/** @typedef {import("./replies.js").Timeline} Timeline */

const STEPS_A_SECOND = 60;

/** @param {Timeline} timeline */
function wordsFor({mode, first_frame, last_frame, step, last_step, bytes: size}) {
    return mode === "waiting" ?
        "Waiting for the next build" :
        mode === "looping" ?
        "Save a file, and this span runs on it. Choose an entity to see its path" :
        mode === "sought" && step < last_step ?
        `Playing on drops the ${((last_step - step) / STEPS_A_SECOND).toFixed(2)} s that follow` :
        `${count(last_frame - first_frame)} frames of history, in ${bytes(size)}`;
}

export class TimelineBar {
    constructor() {
        /** @type {Timeline | undefined} */
        this.last = undefined;
        /** @type {number | undefined} the frame that has been marked, for a loop with no end yet */
        this.loopStart = undefined;
        this.isDragged = false;
        this.marksShown = "";
        this.span = make("div", "span");
        this.marks = make("div");
        this.slider = Object.assign(input("range", "Frame"), {step: "1"});
        this.slider.oninput = () => this.seek(Number(this.slider.value));
        this.slider.onpointerdown = () => (this.isDragged = true);
        this.slider.onpointerup = this.slider.onpointercancel = () => (this.isDragged = false);
        this.hold = button("Hold", () => this.holdOrPlay());
        this.loop = button("Loop from here", () => this.markLoop());
        this.words = make("span", "dim grow number");
        const back = button("Back", () => this.last && this.seek(this.last.frame - 1));
        const keep = button(
            "Keep recording",
            () => act("record").then((reply) => reply && tell(`Saved ${reply.file}`, "good")));
        this.root = make(
            "footer", "", make("div", "marks", this.span, this.marks), this.slider,
            make(
                "div", "row", back, button("Forward", () => act("step")), this.hold, this.loop,
                keep, this.words));
        this.root.hidden = true;
    }

    /** @param {number} frame of several that wait for a slow game, the last is sent */
    seek(frame) {
        if (this.last) {
            this.last.frame = Math.max(frame, this.last.first_frame);
            act("seek", {frame: this.last.frame}, "seek");
        }
    }

    holdOrPlay() {
        if (this.last?.mode === "live") {
            this.seek(this.last.frame);
        } else {
            act(this.hold.classList.contains("on") ? "resume" : "pause");
        }
    }

    /** One button marks where a loop begins, then where it ends, and then ends it. */
    markLoop() {
        const start = this.loopStart, here = this.last?.frame ?? 0;
        this.loopStart = undefined;
        if (this.last?.mode === "looping") {
            act("end_loop");
        } else if (start === undefined) {
            this.loopStart = here;
        } else if (start !== here) {
            act("loop", {from_frame: Math.min(start, here), to_frame: Math.max(start, here)});
        }
    }

    /** @param {Timeline} timeline */
    showMarks({mode, first_frame, last_frame, frame, loop_from, loop_to, marks}) {
        /** @param {number} at */
        const share = (at) =>
            100 * Math.max(at - first_frame, 0) / Math.max(last_frame - first_frame, 1);
        const [from, to] =
            mode === "looping" ? [loop_from, loop_to] : [this.loopStart ?? frame, frame];
        this.span.style.left = `${share(Math.min(from, to))}%`;
        this.span.style.width = `${Math.abs(share(to) - share(from))}%`;
        if (JSON.stringify(marks) !== this.marksShown) {
            this.marksShown = JSON.stringify(marks);
            this.marks.replaceChildren(...marks.map((mark) => {
                const title = `${mark.kind} in frame ${count(mark.frame)} ${mark.name}`;
                return Object.assign(
                    button("", () => this.seek(mark.frame), mark.kind), {title, ariaLabel: title});
            }));
        }
        this.marks.querySelectorAll("button").forEach(
            (element, i) => (element.style.left = `${Math.min(share(marks[i].frame), 100)}%`));
    }

    /**
     * @param {Timeline | undefined} timeline
     * @param {boolean} paused
     */
    show(timeline, paused) {
        this.last = timeline;
        this.root.hidden = !timeline || timeline.mode === "off";
        if (!timeline) {
            return;
        }
        const {mode, first_frame, last_frame, frame} = timeline, isLooping = mode === "looping";
        const isHeld = mode !== "live" && paused;
        Object.assign(this.slider, {min: first_frame, max: last_frame});
        this.slider.value = this.isDragged ? this.slider.value : String(frame);
        setText(this.hold, isHeld ? "Play on" : "Hold");
        this.hold.classList.toggle("on", isHeld);
        setText(
            this.loop,
            isLooping                        ? "End loop" :
                this.loopStart === undefined ? "Loop from here" :
                                               "Loop to here");
        this.loop.classList.toggle("on", isLooping || this.loopStart !== undefined);
        setText(this.words, wordsFor(timeline));
        this.showMarks(timeline);
    }
}
