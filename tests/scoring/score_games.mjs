// Scores games with the pad's arithmetic: one JSON game a line in, one result a line out.

import { createInterface } from "node:readline";
import { canBeTaken, play, Refusal, start } from "../../scoring/static/scoring/pad/arithmetic.js";

function resultOf(table) {
  let board = start(table);
  const steps = table.lines.map((line) => {
    try {
      board = play(table, board, line);
    } catch (error) {
      if (error instanceof Refusal) return error.message;
      throw error;
    }
    const { change, made } = board.rows.at(-1);
    return [change, made, board.totals, board.dealer, board.outcome];
  });
  return { steps, possible: table.counts.map((counts) => canBeTaken(table.rules, counts)) };
}

for await (const text of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(resultOf(JSON.parse(text))));
}
