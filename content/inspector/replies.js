// The types of the API's replies. docs/inspecting.md describes the commands.

/** @typedef {null | boolean | number | string | Array<*> | {[key: string]: *}} Json */
/** @typedef {{[key: string]: Json | undefined}} Arguments */
/**
 * @typedef {object} Shape
 * @property {string} kind
 * @property {string[]} [constants]
 * @property {Record<string, Shape>} [fields]
 * @property {string} [help]
 * @property {number} [minimum]
 * @property {number} [maximum]
 */

/**
 * @typedef {object} Status
 * @property {string} run
 * @property {string} set
 * @property {number} frame
 * @property {number} step
 * @property {boolean} paused
 * @property {number} scale
 * @property {number} entities
 */
/**
 * @typedef {object} Timeline
 * @property {string} mode
 * @property {number} first_frame
 * @property {number} frame
 * @property {number} last_frame
 * @property {number} step
 * @property {number} last_step
 * @property {number} loop_from
 * @property {number} loop_to
 * @property {number} bytes
 * @property {{kind: string, frame: number, name: string}[]} marks
 */
/**
 * @typedef {object} Timing
 * @property {string} module
 * @property {string} name
 * @property {string} kind
 * @property {number} main
 * @property {number} workers
 * @property {number} worst
 * @property {number} calls
 */
/** @typedef {{live: number, committed: number, frame: number, growth: number}} Sample */
/** @typedef {{live: number[], committed: number, peak: number, budget: number}} Curve */
/**
 * @typedef {object} Memory
 * @property {Sample[]} samples
 * @property {Record<string, Curve>} domains
 * @property {Record<string, Curve>} modules
 * @property {number} next
 */
/** @typedef {{site: string, live: number, peak: number, allocations: number}} Site */
/** @typedef {{figures: {name: string, value: number, limit: number}[], sites: Site[]}} Health */
/** @typedef {{id: string, name: string, has_children: boolean, components: string[]}} EntityRow */
/**
 * @typedef {object} Entity
 * @property {string} id
 * @property {string} name
 * @property {string} owner
 * @property {boolean} unkept
 * @property {Record<string, Json>} components
 * @property {Record<string, Shape>} shapes
 */
/** @typedef {{state: Json, shape: Shape}} State */
/** @typedef {{undo: string, redo: string, edits: {file: string}[]}} Unkept */
/**
 * @typedef {object} ModuleStatus
 * @property {string} state
 * @property {number} generation
 * @property {number} reloaded_in
 * @property {string} fault
 * @property {number} faulted_in
 * @property {string} refusal
 * @property {string} path
 * @property {boolean} reloadable
 */
/**
 * @typedef {object} Module
 * @property {string} name
 * @property {ModuleStatus} status
 * @property {boolean} has_state
 * @property {{name: string, role: string, provider: string}[]} links
 */
/**
 * @typedef {object} Resource
 * @property {string} path
 * @property {string} type
 * @property {string} state
 * @property {string} error
 * @property {number} references
 * @property {number} bytes
 * @property {string} gpu
 * @property {number} gpu_bytes
 * @property {number} load_microseconds
 * @property {string[]} held_by
 * @property {string[]} used_by
 * @property {string[]} uses
 */
/** @typedef {{path: string, loader: string, error: string, frame: number, seconds: number}} Load */
/** @typedef {{type: string, count: number, latest: {frame: number, fields: Json}[]}} Tally */
/** @typedef {{frame: number, level: string, module: string, text: string}} Line */
/**
 * @typedef {object} Panel
 * @property {string} title
 * @property {{kind: string, label: string, value?: Json, shape?: Shape}[]} rows
 */
/**
 * @typedef {object} Command
 * @property {string} name
 * @property {string} summary
 * @property {string} module
 * @property {boolean} read_only
 * @property {Arguments} defaults
 * @property {Shape} shape
 */

/**
 * By command. One that was not asked for, or that failed, is absent.
 * @typedef {object} Replies
 * @property {Status} [status]
 * @property {Timeline} [timeline]
 * @property {Unkept} [unkept]
 * @property {{problems: {event: string, name: string, reason: string}[]}} [problems]
 * @property {{microseconds: number[], next: number}} [frames]
 * @property {{timings: Timing[]}} [timings]
 * @property {Memory} [memory]
 * @property {Health} [health]
 * @property {{entities: EntityRow[], next?: number}} [query]
 * @property {Entity | State} [get]
 * @property {{modules: Module[]}} [modules]
 * @property {{resources: Resource[], total: number}} [resources]
 * @property {{loads: Load[]}} [loads]
 * @property {{events: Tally[]}} [events]
 * @property {{lines: Line[], next: number}} [log]
 * @property {{panels: Panel[]}} [panels]
 * @property {{commands: Command[]}} [commands]
 */

/**
 * A tab. It is asked what it wants ten times a second while it shows, and `slow` is true of every
 * fifth time and of the first.
 * @typedef {object} View
 * @property {HTMLElement} root
 * @property {(slow: boolean) => Record<string, Arguments>} wants
 * @property {(replies: Replies) => void} show
 */

export {};
