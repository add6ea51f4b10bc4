// Lengauer and Tarjan's algorithm. It needs no recursion, and no graph makes it quadratic.

const NO_NODE = -1;

/** The successors of each node. Node 0 is the entry. */
export type Graph = readonly (readonly number[])[];

/** `Array.fill` is a call into the engine, which takes longer than a small graph does. */
function filled(length: number, value: number): number[] {
  const array = new Array<number>(length);
  for (let i = 0; i < length; i++) array[i] = value;
  return array;
}

interface Search {
  /** The reachable nodes, in depth-first order. The other fields speak in places of this list. */
  readonly order: number[];
  readonly parents: number[];
  readonly predecessors: number[][];
}

function search(graph: Graph): Search {
  const places = filled(graph.length, NO_NODE);
  const order: number[] = [];
  const parents: number[] = [];
  const predecessors: number[][] = [];
  const nodes = [0];
  const sources = [0];
  while (nodes.length > 0) {
    const node = nodes.pop() as number;
    const source = sources.pop() as number;
    if (places[node] !== NO_NODE) {
      predecessors[places[node]].push(source);
      continue;
    }
    places[node] = order.push(node) - 1;
    parents.push(source);
    predecessors.push([source]);
    for (const successor of graph[node]) {
      nodes.push(successor);
      sources.push(places[node]);
    }
  }
  return { order, parents, predecessors };
}

function immediateDominators({ order, parents, predecessors }: Search): number[] {
  const semi = order.map((_, place) => place);
  const best = semi.slice();
  const ancestors = filled(order.length, NO_NODE);
  const dominators = filled(order.length, 0);
  // The nodes that wait for their semidominator, as linked lists.
  const firstWaiting = filled(order.length, NO_NODE);
  const nextWaiting = filled(order.length, NO_NODE);
  const path: number[] = [];

  function leastOnPath(node: number): number {
    if (ancestors[node] === NO_NODE) return node;
    for (let at = node; ancestors[ancestors[at]] !== NO_NODE; at = ancestors[at]) path.push(at);
    while (path.length > 0) {
      const at = path.pop() as number;
      const above = ancestors[at];
      if (semi[best[above]] < semi[best[at]]) best[at] = best[above];
      ancestors[at] = ancestors[above];
    }
    return best[node];
  }

  for (let node = order.length - 1; node > 0; node--) {
    for (const from of predecessors[node]) {
      semi[node] = Math.min(semi[node], semi[leastOnPath(from)]);
    }
    nextWaiting[node] = firstWaiting[semi[node]];
    firstWaiting[semi[node]] = node;
    const parent = (ancestors[node] = parents[node]);
    for (let at = firstWaiting[parent]; at !== NO_NODE; at = nextWaiting[at]) {
      const least = leastOnPath(at);
      dominators[at] = semi[least] < semi[at] ? least : parent;
    }
    firstWaiting[parent] = NO_NODE;
  }
  for (let node = 1; node < order.length; node++) {
    if (dominators[node] !== semi[node]) dominators[node] = dominators[dominators[node]];
  }
  return dominators;
}

export class DominatorTree {
  /** The reachable nodes, each after all that dominate it. */
  readonly order: readonly number[];
  /** Each node's immediate dominator. The entry and unreachable nodes have none. */
  readonly parents: number[];
  // A node dominates those whose start lies in its own span.
  private readonly starts: number[];
  private readonly sizes: number[];

  constructor(graph: Graph) {
    const found = search(graph);
    const dominators = immediateDominators(found);
    const order = (this.order = found.order);
    const parents = (this.parents = filled(graph.length, NO_NODE));
    const starts = (this.starts = filled(graph.length, NO_NODE));
    const sizes = (this.sizes = filled(graph.length, 0));
    for (let place = order.length - 1; place > 0; place--) {
      const node = order[place];
      parents[node] = order[dominators[place]];
      sizes[parents[node]] += ++sizes[node];
    }
    sizes[0]++;
    starts[0] = 0;
    const used = filled(graph.length, 1);
    for (let place = 1; place < order.length; place++) {
      const node = order[place];
      starts[node] = starts[parents[node]] + used[parents[node]];
      used[parents[node]] += sizes[node];
    }
  }

  isReachable(node: number): boolean {
    return this.starts[node] !== NO_NODE;
  }

  /** A reachable node dominates itself. */
  dominates(above: number, below: number): boolean {
    const distance = this.starts[below] - this.starts[above];
    return distance >= 0 && distance < this.sizes[above];
  }
}
