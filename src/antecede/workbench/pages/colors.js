// Chain colours, by greedy graph colouring: chains whose mentions are close get distant hues.
const HUES = [215, 25, 135, 300, 52, 180, 350, 262, 90];
const WINDOW_SIZE = 12; // the number of chain mentions on each side that count as neighbours
const RECOLOR_THRESHOLD = 0.45; // per mention; a chain keeps its hue unless another saves more

function computeSimilarity(a, b) {
  const distance = 180 - Math.abs(180 - Math.abs(a - b));
  return distance === 0 ? 1 : distance < 50 ? 0.15 : 0;
}

const SIMILARITIES = HUES.map((a) => HUES.map((b) => computeSimilarity(a, b)));

// Return a hue for each entity with several mentions, changing few of the `previous` ones.
export function assignHues(layer, previous) {
  const mentions = layer.mentions.filter((mention) => layer.getChain(mention)[1]);
  const positions = [...Map.groupBy(mentions.keys(), (index) => mentions[index].entity)];
  positions.sort(
    ([a, first], [b, second]) => previous.has(b) - previous.has(a) || second.length - first.length,
  );
  const colorByPosition = new Int8Array(mentions.length).fill(-1);
  const usage = HUES.map(() => 0);
  const hues = new Map();
  for (const [entity, indices] of positions) {
    const proximities = HUES.map(() => 0); // by colour, summed over the chain's neighbours
    for (const index of indices) {
      for (let distance = 1; distance <= WINDOW_SIZE; distance++) {
        const [before, after] = [
          colorByPosition[index - distance],
          colorByPosition[index + distance],
        ];
        if (before >= 0) proximities[before] += 1 / distance;
        if (after >= 0) proximities[after] += 1 / distance;
      }
    }
    const costs = SIMILARITIES.map((similarities, color) =>
      // The usage count breaks ties towards unused colours.
      similarities.reduce(
        (sum, value, other) => sum + value * proximities[other],
        usage[color] * 1e-6,
      ),
    );
    if (previous.has(entity))
      costs[HUES.indexOf(previous.get(entity))] -= RECOLOR_THRESHOLD * indices.length;
    const best = costs.indexOf(Math.min(...costs));
    usage[best] += 1;
    for (const index of indices) colorByPosition[index] = best;
    hues.set(entity, HUES[best]);
  }
  return hues;
}
