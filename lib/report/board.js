"use strict";
// Steps through the positions that board.cpp has written into the page.

/** @type {Record<string, string>} */
const FIGURINES = { p: "\u265f\ufe0e", n: "\u265e", b: "\u265d", r: "\u265c", q: "\u265b", k: "\u265a", ".": "" };

/** @type {(parent: ParentNode, selector: string) => HTMLElement[]} */
const all = (parent, selector) => Array.from(parent.querySelectorAll(selector));

class Board {
  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    this.squares = all(element, ".squares span");
    this.lines = all(element, ".line").map((line) => all(line, "span"));
    this.line = this.lines[0];
    this.ply = 0;
    this.answer = element.querySelector("details");
    this.picked = "";

    element.tabIndex = 0;
    for (const line of this.lines) {
      line.forEach((move, index) => move.addEventListener("click", () => this.show(index + 1, line)));
    }
    this.addSteps();
    if (this.answer) this.addPuzzle(this.answer);
    this.show(element.classList.contains("at-end") ? this.line.length : 0);
  }

  get unsolved() {
    return this.answer !== null && !this.answer.open;
  }

  /**
   * @param {number} ply
   * @param {HTMLElement[]} line
   */
  show(ply, line = this.line) {
    this.line = line;
    this.ply = Math.max(0, Math.min(ply, line.length));
    const frame = line[this.ply - 1] ?? this.element;
    const { pieces = "", move = "" } = frame.dataset;
    this.squares.forEach((square, place) => {
      square.textContent = FIGURINES[pieces[place].toLowerCase()];
      square.classList.toggle("white", /[A-Z]/.test(pieces[place]));
      square.classList.toggle("marked", move.startsWith(square.title) || move.endsWith(square.title));
      square.classList.toggle("picked", square.title === this.picked);
    });
    for (const other of this.lines.flat()) other.classList.toggle("shown", other === frame);
    this.element.classList.toggle("unsolved", this.unsolved);
  }

  addSteps() {
    const turn = (/** @type {number} */ by) =>
      this.show(1, this.lines.at((this.lines.indexOf(this.line) + by) % this.lines.length));
    /** @type {Record<string, () => void>} */
    const keys = {
      Home: () => this.show(0),
      ArrowLeft: () => this.show(this.ply - 1),
      ArrowRight: () => this.show(this.ply + 1),
      End: () => this.show(this.line.length),
      ...(this.lines.length > 1 && { ArrowUp: () => turn(-1), ArrowDown: () => turn(1) }),
    };
    this.element.addEventListener("keydown", (event) => {
      if (this.unsolved || event.altKey || event.metaKey || !(event.key in keys)) return;
      event.preventDefault();
      keys[event.key]();
    });

    const steps = Object.assign(document.createElement("div"), { className: "steps" });
    for (const [key, textContent] of Object.entries({ Home: "Start", ArrowLeft: "Back", ArrowRight: "Next", End: "End" })) {
      steps.append(Object.assign(document.createElement("button"), { textContent, onclick: keys[key] }));
    }
    all(this.element, ".lines")[0].prepend(steps);
  }

  /** @param {HTMLDetailsElement} answer */
  addPuzzle(answer) {
    const [verdict] = all(this.element, ".verdict");
    const invitation = "Choose a piece, and then its square.";
    verdict.textContent = invitation;
    answer.addEventListener("toggle", () => {
      this.picked = "";
      if (this.unsolved) verdict.textContent = invitation;
      this.show(this.unsolved ? 0 : this.ply, this.lines[0]);
    });
    // The solver sits at the bottom.
    const isOwn = (/** @type {HTMLElement} */ square) =>
      square.textContent !== "" && square.classList.contains("white") === (this.squares[0].title === "a8");
    for (const square of this.squares) {
      square.addEventListener("click", () => {
        if (!this.unsolved) return;
        const { move = "", mates = "" } = this.line[this.ply].dataset;
        const tried = this.picked + square.title;
        const right = this.picked !== "" && [move, ...mates.split(" ")].includes(tried);
        if (right) {
          answer.open = this.ply + 2 >= this.line.length;
          verdict.textContent = answer.open ? "Solved." : "Right. And after this reply?";
        } else if (this.picked && !isOwn(square)) {
          verdict.textContent = "That is not it. Try again.";
        }
        this.picked = !right && isOwn(square) ? square.title : "";
        this.show(this.ply + (right ? 2 : 0));
      });
    }
  }
}

for (const element of all(document, ".board")) new Board(element);
