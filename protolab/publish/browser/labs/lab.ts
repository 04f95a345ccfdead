// The one component behind every lab. Python computes each picture; this shows it.
import { Code } from "./code";
import { controls, tools } from "./controls";
import { button, element, resetter, row } from "./dom";
import { type Changes, carried, link, Shelf, unpack } from "./keeping";
import { Model } from "./model";
import { Panel } from "./panel";
import { pasting } from "./pasting";
import { Player } from "./player";
import { Python } from "./python";
import type { LabSpec, Scene } from "./types";
import { undoer } from "./undo";

const TOUCH = "A swipe up or down scrolls. To drag or paint, start sideways, or hold first.";
const DAMAGED = "This link is damaged. It may have been cut short.";
const AS_SENT = "This came in a link. Your own is kept.";
const CHANGED = "You have changed what came in the link."; // as long, so that nothing moves mid-drag
const EDITED = "This is running edited code, not the book's.";
const WAITING = "The edited code runs only if you press Run. Until then, the book's does.";

export class Lab {
  private readonly python = new Python();
  private readonly model: Model;
  private readonly player: Player;
  private readonly code: Code;
  private readonly undo: ReturnType<typeof undoer>;
  private readonly controls: ReturnType<typeof controls>;
  private readonly shelf = new Shelf("", (changes) => this.take(changes));
  private readonly panels: Panel[] = [];
  private readonly pictures = element("div", { class: "lab-panels" });
  private readonly reading = element("div", { class: "lab-reading", role: "status" });
  private readonly origin = element("div", { class: "lab-origin" });
  private readonly toSenders = button("Back to the sender's", () => this.reset.control.click());
  private readonly linked = row(this.origin, this.toSenders);
  private readonly misfits = element("div");
  private readonly authorship = element("strong");
  private readonly address = element("input", { readonly: "", "aria-label": "Your link" });
  private readonly outcome = element("strong");
  private readonly actions = row(button("Run", () => this.run(), "lab-primary"));
  private readonly drawer = element("details", {}, element("summary", {}, "Edit the code"));
  private readonly reset = resetter(
    () => this.changes,
    (changes) => {
      this.restore(changes ?? this.sent ?? {});
      this.changed(true);
      this.undo.forget(); // which would bring back the points, but lose the code
    },
  );
  private scene: Scene;
  private sent: Changes | null = {}; // what a link carries, or null if it is damaged
  private ran: string; // the code in use, which the editor may be ahead of
  private ended = true; // has a run of that code on these inputs come to its end?
  private afresh = true; // must the next request begin a new run?
  private wanted = false;
  private busy = false;

  constructor(
    private readonly root: HTMLElement,
    private readonly name: string,
    private readonly spec: LabSpec,
  ) {
    this.scene = spec.scene;
    this.ran = spec.code;
    this.model = new Model(spec, (inputs) => this.changed(inputs));
    this.player = new Player(spec.scene, spec.pace, () => this.draw());
    this.undo = undoer(root, this.model);
    this.code = new Code(
      spec.code,
      () => this.save(),
      () => this.run(),
    );
    this.actions.append(this.outcome, this.code.keys);
    this.drawer.append(this.code.root, this.actions);
    this.drawer.ontoggle = () => this.code.open();
    const leave = () => {
      history.pushState(null, "", `#lab-${name}`);
      void this.open();
    };
    this.linked.append(button("Back to mine", leave));
    const { points } = this.model;
    const brushes = points ? [tools(points, this.model, this.undo.control)] : [];
    const dials = [...controls(this.model), ...(points ? [pasting(points, this.model)] : [])];
    this.controls = [...brushes, ...dials];
    const share = button("Copy link", () => this.share(share));
    const notice = element(
      "div",
      { class: "lab-notice" },
      this.linked,
      this.misfits,
      this.authorship,
    );
    const messages = element("div", { class: "lab-messages" }, this.python.root, this.code.fault);
    root.replaceChildren(
      notice,
      this.pictures,
      element("div", { class: "lab-bar" }, ...brushes.map(([each]) => each), this.player.root),
      this.reading,
      element("small", { class: "lab-touch" }, TOUCH),
      element("div", { class: "lab-controls" }, ...dials.map(([each]) => each)),
      row(points ? "" : this.undo.control, this.reset.control, share),
      this.address,
      this.shelf.warning,
      this.drawer,
      messages,
      this.code.printed,
    );
    if (root.closest(".slides")) {
      // A slide is wide and low, so what the lab shows stands beside what sets it.
      const shown = [this.pictures, this.reading, notice, messages, this.code.printed];
      root.replaceChildren(element("div", {}, ...shown), element("div", {}, ...root.children));
    }
    root.dataset.drawn = "0";
    addEventListener("hashchange", () => carried(name) && this.open());
    void this.open();
  }

  private get changes(): Changes {
    const own = (code: string) => (code === this.spec.code ? undefined : code);
    const ran = this.ended ? own(this.ran) : undefined;
    return { ...this.model.state, code: own(this.code.text), ran };
  }

  /** Take up a link, or else the reader's own changes. Each is kept apart. */
  private async open(): Promise<void> {
    const packed = carried(this.name);
    const sent = packed ? await unpack(packed).catch(() => null) : {};
    this.shelf.key = `lab ${this.name} ${packed}`;
    this.linked.hidden = !packed;
    this.restore(sent ?? {});
    this.sent = sent && this.changes;
    this.take(this.shelf.recall() ?? sent ?? {});
    if (packed && this.code.text !== this.ran) this.drawer.open = true;
    if (packed) this.root.scrollIntoView({ behavior: "instant" });
  }

  /** Show changes that were not made in this page. */
  private take(changes: Changes): void {
    this.restore(changes);
    this.undo.forget();
    this.reset.forget();
    this.update();
    const moved = Object.keys(this.model.state.values ?? {}).length > 0;
    const touched = moved || this.ran !== this.spec.code || this.model.awake;
    this.show(this.scene, touched);
    if (!touched) return;
    this.root.ariaBusy = "true";
    requestAnimationFrame(() => this.draw()); // a hidden tab waits until it is seen
  }

  private restore(changes: Changes): void {
    this.code.write(changes.code ?? this.spec.code);
    [this.ran, this.ended, this.afresh] = [changes.ran ?? this.spec.code, true, true];
    this.model.turn = [0, 0];
    this.model.pointer = null;
    this.player.halt(null);
    const unused = this.model.restore(changes).join(", ");
    this.misfits.textContent = unused && `This lab can't use the ${unused} given.`;
  }

  private changed(inputs: boolean): void {
    if (inputs) {
      [this.ended, this.afresh] = [this.ran === this.spec.code, true];
      this.undo.note();
      this.save();
      if (!this.python.ready) this.show(this.scene, true);
    }
    void this.draw();
  }

  private run(): void {
    [this.ran, this.ended, this.afresh] = [this.code.text, false, true];
    this.update();
    this.actions.scrollIntoView({ block: "nearest", behavior: "instant" });
    void this.draw();
  }

  private save(): void {
    this.shelf.keep(this.changes);
    this.reset.forget();
    this.update();
  }

  private update(): void {
    for (const [, update] of this.controls) update();
    for (const panel of this.panels) panel.placeHandles();
    const { sent, ran } = this;
    const gist = ({ values, axes, code }: Changes) => JSON.stringify([values, axes, code]);
    this.toSenders.disabled = !sent || gist(sent) === gist(this.changes);
    this.origin.textContent = !sent ? DAMAGED : this.toSenders.disabled ? AS_SENT : CHANGED;
    const unrun = this.code.text !== ran;
    this.authorship.textContent = ran !== this.spec.code ? EDITED : unrun ? WAITING : "";
    this.outcome.textContent = unrun ? "Not run yet." : "";
    this.address.hidden = true;
  }

  /** Bring the picture up to date. Changes that come meanwhile share one request. */
  private async draw(): Promise<void> {
    this.wanted = this.model.awake = true;
    this.root.ariaBusy = "true";
    if (this.busy) return;
    this.busy = true;
    await this.python.during(async () => {
      while (this.wanted) {
        this.wanted = false;
        await this.ask();
      }
    });
    this.busy = false;
    this.root.ariaBusy = "false";
  }

  private async ask(): Promise<void> {
    const { name, ran, spec, player, python } = this;
    const { target } = player;
    const afresh = this.afresh || (target !== null && target < this.scene.step);
    if (afresh || !player.behind) python.restartClock();
    this.afresh = false;
    const task = { task: "draw", name, code: ran, view: spec.view, target, afresh };
    const reply = await python.ask({ ...task, ...this.model.request });
    const { scene } = reply;
    if (ran === this.ran && (reply.stopped || (scene?.done && !scene.waiting && !this.ended))) {
      // Code that had to be stopped stays in the editor, but must not run by itself again.
      [this.ran, this.ended] = [reply.stopped ? spec.code : ran, true];
      this.save();
    }
    this.code.report(reply, ran, !afresh);
    if (!scene) {
      this.afresh = true;
      player.halt();
      player.show(spec.scene); // so that Play begins again
    }
    this.show(scene ?? this.scene, !scene);
    if (scene && player.behind) this.wanted = true;
    if (scene?.done && ran === this.code.text) this.outcome.textContent = "It ran. See above.";
    this.root.dataset.drawn = String(Number(this.root.dataset.drawn) + 1);
  }

  private show(scene: Scene, stale: boolean): void {
    this.scene = scene;
    // A reader who is painting needs the canvas to stay where it is.
    const spare = scene.waiting ? [] : this.panels.splice(scene.panels.length);
    for (const panel of spare) panel.root.remove();
    while (this.panels.length < scene.panels.length) {
      const panel = new Panel(this.model);
      panel.placeHandles();
      this.panels.push(panel);
      this.pictures.append(panel.root);
    }
    this.panels.forEach((panel, k) => {
      panel.root.classList.toggle("lab-spare", !scene.panels[k]);
      if (scene.panels[k]) panel.show(scene.panels[k], stale);
    });
    this.root.classList.toggle("lab-stale", stale);
    this.reading.replaceChildren(...scene.sentences.map((words) => element("div", {}, words)));
    if (!this.model.awake && scene.panels.some(({ pointed }) => pointed)) {
      this.reading.append(element("small", {}, "Click or tap a point to begin."));
    }
    if (!stale) this.player.show(scene);
    this.player.root.hidden = !scene.stepped;
  }

  private async share(control: HTMLElement): Promise<void> {
    const page = new URL(this.root.dataset.page ?? "", location.href); // a slide names its chapter
    this.address.value = await link(page, this.name, this.changes);
    this.address.hidden = false;
    this.address.select();
    // Where the clipboard is refused, the link stays selected in its box.
    await navigator.clipboard?.writeText(this.address.value).then(
      () => {
        control.textContent = "Copied";
        setTimeout(() => control.replaceChildren("Copy link"), 1500);
      },
      () => undefined,
    );
  }
}
