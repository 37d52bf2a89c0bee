// Imports each export on standard input into brackets-manager and plays it out there.
// `winners` lists, for each match id, the participant who is to win it.
import { readFileSync } from "node:fs";
import { BracketsManager } from "brackets-manager";
import { InMemoryDatabase } from "brackets-memory-db";

const READY = 2;
const RUNNING = 3;

async function playOn({ data, winners }) {
  const manager = new BracketsManager(new InMemoryDatabase());
  await manager.import(data);
  for (;;) {
    const matches = await manager.storage.select("match");
    const match = matches.find(
      ({ id, status }) => id in winners && [READY, RUNNING].includes(status),
    );
    if (!match) {
      const champions = [];
      for (const { id } of data.stage) {
        champions.push((await manager.get.finalStandings(id))[0].name);
      }
      return { matches, champions };
    }
    const side = match.opponent1.id === winners[match.id] ? "opponent1" : "opponent2";
    if (match.child_count === 0) {
      await manager.update.match({ id: match.id, [side]: { result: "win" } });
    }
    for (let number = 1; number <= (match.child_count + 1) / 2; number++) {
      await manager.update.matchGame({ parent_id: match.id, number, [side]: { result: "win" } });
    }
  }
}

const outcomes = [];
for (const event of JSON.parse(readFileSync(0, "utf8"))) outcomes.push(await playOn(event));
process.stdout.write(JSON.stringify(outcomes));
