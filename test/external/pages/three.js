// Captures the programs that three.js gives WebGL, and makes a WebGPU pipeline of each.
import * as THREE from "../../../node_modules/three/build/three.module.js";
import { link } from "../../../dist/index.js";
import { pipelineOf } from "./webgpu.js";

const box = () => new THREE.BoxGeometry();
const map = () =>
  Object.assign(new THREE.DataTexture(new Uint8Array(4), 1, 1), { needsUpdate: true });

function skinned() {
  const geometry = box();
  const { count } = geometry.attributes.position;
  for (const name of ["skinIndex", "skinWeight"])
    geometry.setAttribute(
      name,
      new THREE.Float32BufferAttribute(
        new Float32Array(4 * count).fill(name === "skinIndex" ? 0 : 0.25),
        4,
      ),
    );
  const mesh = new THREE.SkinnedMesh(geometry, new THREE.MeshStandardMaterial());
  const bone = new THREE.Bone();
  mesh.add(bone).bind(new THREE.Skeleton([bone]));
  return mesh;
}

const MESHES = {
  standard: () =>
    new THREE.Mesh(
      box(),
      new THREE.MeshStandardMaterial({ map: map(), normalMap: map(), roughnessMap: map() }),
    ),
  physical: () =>
    new THREE.Mesh(
      box(),
      new THREE.MeshPhysicalMaterial({
        clearcoat: 1,
        sheen: 1,
        iridescence: 1,
        anisotropy: 1,
        transmission: 0.5,
      }),
    ),
  skinned,
  instanced: () => new THREE.InstancedMesh(box(), new THREE.MeshStandardMaterial(), 2),
  shadow: () => new THREE.Mesh(box(), new THREE.ShadowMaterial()),
};

function programsFor(mesh) {
  const renderer = new THREE.WebGLRenderer();
  renderer.shadowMap.enabled = true;
  const lights = [new THREE.DirectionalLight(), new THREE.PointLight(), new THREE.SpotLight()];
  for (const object of [mesh, ...lights])
    Object.assign(object, { castShadow: true, receiveShadow: true, frustumCulled: false });
  const scene = new THREE.Scene().add(mesh, ...lights, new THREE.HemisphereLight());
  scene.fog = new THREE.Fog(0);
  renderer.render(scene, new THREE.PerspectiveCamera());
  const gl = renderer.getContext();
  return renderer.info.programs.map(({ vertexShader, fragmentShader }) => ({
    vertex: gl.getShaderSource(vertexShader),
    fragment: gl.getShaderSource(fragmentShader),
  }));
}

/** Gives the number of pipelines. */
export async function pipelinesFor(material) {
  const programs = programsFor(MESHES[material]());
  for (const program of programs)
    await pipelineOf(link(program, { from: "glsl", to: "wgsl", keepConventions: "canvas" }));
  return programs.length;
}
