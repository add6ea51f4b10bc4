// Random structured control flow over three registers, as SPIR-V in SSA form, with a model to run.
import { shader } from "./support.js";

const REGISTERS = [0, 1, 2];

class Node {
  /** `[target, left, right, constant]`: `target = left * constant + right`, or a copy of `left`. */
  steps = [];
  targets = [];
  merge = "";
  isSwitch = false;
  endsSwitch = false;
  constructor(
    readonly name: string,
    readonly tested: number,
  ) {}
}

/** `pick(n)` gives a number below n. */
export function randomFlow(pick: (bound: number) => number) {
  const nodes: Node[] = [];
  let count = 0;

  function newNode() {
    const node = new Node(`%b${count++}`, pick(3));
    for (let i = pick(4); i > 0; i--) node.steps.push([pick(3), pick(3), pick(3), pick(8)]);
    return node;
  }
  const place = (node: Node) => (nodes.push(node), node);
  const either = (a, b) => (pick(2) ? [a, b] : [b, a]);

  /** Fills a region that starts at `node` and leads to `end`, or to one of the `exits`. */
  function region(node: Node, end: Node | undefined, exits: Node[], depth: number, mayReturn) {
    for (let left = depth > 0 ? pick(3) : 0; left > 0; left--) {
      const construct = [selection, selection, loop, choice, test][pick(5)];
      node = construct(place(node), end, exits, depth - 1, mayReturn);
    }
    const target = pick(5) === 0 ? [...exits, ...(mayReturn ? [undefined] : [])] : [];
    const chosen = target.length > 0 ? target[pick(target.length)] : end;
    place(node).targets = chosen ? [chosen] : [];
  }

  function test(node, end, exits) {
    const next = newNode();
    const ways = end ? [end, ...exits] : exits;
    node.targets = ways.length > 0 ? either(ways[pick(ways.length)], next) : [next];
    return next;
  }

  function selection(node, _, exits, depth, mayReturn) {
    const merge = newNode();
    const join = pick(4) === 0 ? newNode() : merge;
    node.merge = `OpSelectionMerge ${merge.name} None`;
    node.targets = either(newNode(), pick(2) ? newNode() : join);
    for (const arm of node.targets.filter((target) => target !== join)) {
      const first = join === merge ? arm : test(place(arm), merge, []);
      region(first, join, exits, depth, mayReturn);
    }
    if (join !== merge) region(join, merge, exits, 0, mayReturn);
    return merge;
  }

  function loop(node, _, __, depth, mayReturn) {
    const [header, body, tail, merge] = [newNode(), newNode(), newNode(), newNode()];
    const isSingle = pick(6) === 0;
    node.targets = [place(header)];
    header.merge = `OpLoopMerge ${merge.name} ${(isSingle ? header : tail).name} None`;
    header.targets = isSingle || pick(2) ? either(isSingle ? header : body, merge) : [body];
    if (isSingle) return merge;
    region(body, tail, [merge, tail], depth, mayReturn);
    const last = pick(3) ? tail : newNode();
    if (last !== tail) region(tail, last, [], Math.min(depth, 1), false);
    place(last).targets = pick(2) ? [header] : either(header, merge);
    return merge;
  }

  function choice(node, _, exits, depth, mayReturn) {
    const merge = newNode();
    const cases = Array.from({ length: 1 + pick(3) }, newNode);
    node.merge = `OpSelectionMerge ${merge.name} None`;
    node.isSwitch = true;
    node.targets = [pick(3) ? cases[pick(cases.length)] : merge, ...cases];
    if (pick(3) === 0) node.targets.push(merge);
    const loopExits = exits.filter((exit) => !exit.endsSwitch);
    merge.endsSwitch = true;
    cases.forEach((first, i) => {
      const end = pick(2) ? (cases[i + 1] ?? merge) : merge;
      region(first, end, [merge, ...loopExits], depth, mayReturn);
    });
    return merge;
  }

  const first = newNode();
  region(choice(place(first), undefined, [], 2, true), undefined, [], 3, true);
  return { text: toAssembly(nodes), model: (input, limit) => runModel(first, input, limit) };
}

function runModel(node: Node, input: number, limit: number) {
  const registers = [input, 1, 2];
  const trace = [];
  while (node && trace.length < limit) {
    for (const [target, left, right, factor] of node.steps) {
      const sum = (Math.imul(registers[left], factor) + registers[right] + 1) | 0;
      registers[target] = factor < 3 ? registers[left] : sum;
    }
    const value = registers[node.tested];
    const { targets } = node;
    trace.push(value);
    if (node.isSwitch) node = targets[(value & 3) + 1] ?? targets[0];
    else node = targets[targets.length > 1 && value & 1 ? 1 : 0];
  }
  return trace;
}

function toAssembly(nodes: Node[]) {
  const reached = new Set([nodes[0]]);
  for (const node of reached) for (const target of node.targets) reached.add(target);
  const finals = new Map<Node, string[]>();
  const phis = [];
  const lines = ["%input = OpLoad %int %in", `OpBranch ${nodes[0].name}`];

  for (const node of nodes) {
    const { name, targets } = node;
    const sources = nodes.filter((other) => other.targets.includes(node));
    const live = sources.filter((source) => reached.has(source));
    let values = node === nodes[0] ? ["%input", "%c1", "%c2"] : ["%c0", "%c0", "%c0"];
    lines.push(`${name} = OpLabel`);
    if (live.length === 1) {
      values = [...finals.get(live[0])];
    } else if (live.length > 1) {
      values = REGISTERS.map((i) => {
        const known = new Set(live.map((source) => finals.get(source)?.[i]));
        if (known.size === 1) return [...known][0];
        phis.push({ at: lines.push("") - 1, name: `${name}_${i}`, sources, register: i });
        return `${name}_${i}`;
      });
    }
    node.steps.forEach(([target, left, right, factor], i) => {
      const id = `${name}s${i}`;
      lines.push(`${id}a = OpIMul %int ${values[left]} %c${factor}`);
      lines.push(`${id}b = OpIAdd %int ${id}a ${values[right]}`, `${id} = OpIAdd %int ${id}b %c1`);
      values[target] = factor < 3 ? values[left] : id;
    });
    finals.set(node, values);
    const labels = targets.map((target) => target.name);
    const cases = labels.slice(1).map((label, i) => `${i} ${label}`);
    lines.push(`OpStore %out ${values[node.tested]}`);
    lines.push(`${name}t = OpBitwiseAnd %int ${values[node.tested]} %c${node.isSwitch ? 3 : 1}`);
    lines.push(`${name}c = OpIEqual %bool ${name}t %c0`, node.merge);
    if (node.isSwitch) lines.push(`OpSwitch ${name}t ${labels[0]} ${cases.join(" ")}`);
    else if (labels.length === 2) lines.push(`OpBranchConditional ${name}c ${labels.join(" ")}`);
    else lines.push(labels.length === 1 ? `OpBranch ${labels[0]}` : "OpReturn");
  }
  for (const { at, name, sources, register } of phis) {
    const pairs = sources.map((source) => `${finals.get(source)[register]} ${source.name}`);
    lines[at] = `${name} = OpPhi %int ${pairs.join(" ")}`;
  }
  return shader(lines.join("\n"));
}
