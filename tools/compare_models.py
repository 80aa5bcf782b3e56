"""Renders a folder of glTF models in Luster and in three.js under Chromium, and compares the pictures.

Both get the same camera, panorama and moment of the first animation, and neither maps tones. It prints the mean
difference over each model's pixels, out of 255, and writes contact sheets: Luster, three.js and their difference.

    npm install --prefix ../three three
    /usr/bin/python3 tools/compare_models.py MODELS --three ../three/node_modules/three -o OUT
"""

import argparse
import json
import queue
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Iterator, Optional

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

HERE = Path(__file__).resolve().parent
SIDE, MOST_DIFFERENCE, LEAST_SHARE, PATIENCE = 256, 6, 0.95, 300
SHEET_COLUMNS, SHEET_ROWS, BACKDROP = 3, 6, 40

# three.js measures the posed model, so that the camera owes nothing to Luster.
PAGE = """<script type="importmap">{ "imports": { "three": "/three/build/three.module.js" } }</script>
<script type="module">
import * as THREE from "three";
import { GLTFLoader } from "/three/examples/jsm/loaders/GLTFLoader.js";
import { DRACOLoader } from "/three/examples/jsm/loaders/DRACOLoader.js";
import { HDRLoader } from "/three/examples/jsm/loaders/HDRLoader.js";
import { MeshoptDecoder } from "/three/examples/jsm/libs/meshopt_decoder.module.js";
const { side, paths } = await (await fetch("/job.json")).json();
const renderer = new THREE.WebGLRenderer({ antialias: true, alpha: true, preserveDrawingBuffer: true });
renderer.setSize(side, side);
const environment = await new HDRLoader().loadAsync("/turned.hdr");
environment.mapping = THREE.EquirectangularReflectionMapping;
// three.js has dropped specular-glossiness, but its physical material can stand for it.
const glossy = parser => {
  const name = "KHR_materials_pbrSpecularGlossiness", materials = parser.json.materials ?? [];
  for (const material of materials.filter(each => each.extensions?.[name])) {
    const given = material.extensions[name], texture = given.specularGlossinessTexture;
    material.pbrMetallicRoughness = { baseColorFactor: given.diffuseFactor, baseColorTexture: given.diffuseTexture,
      metallicFactor: 0, roughnessFactor: 1 - (given.glossinessFactor ?? 1), metallicRoughnessTexture: texture };
    material.extensions.KHR_materials_ior = { ior: 1e6 };
    material.extensions.KHR_materials_specular = { specularColorFactor: given.specularFactor,
    specularColorTexture: texture };
  }
  const readGlossiness = shader => {
    shader.fragmentShader = shader.fragmentShader.replace("#include <roughnessmap_fragment>",
      "float roughnessFactor = 1.0 - (1.0 - roughness) * texture2D(roughnessMap, vRoughnessMapUv).a;");
  };
  return { name, afterRoot: model => model.scene.traverse(({ material }) => {
    if (material?.ior == 1e6 && material.roughnessMap) material.onBeforeCompile = readGlossiness;
  }) };
};
const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).register(glossy)
  .setDRACOLoader(new DRACOLoader().setDecoderPath("/three/examples/jsm/libs/draco/gltf/"));
for (const path of paths) {
  let facts = {};
  try {
    const model = await loader.loadAsync("/models/" + path.split("/").map(encodeURIComponent).join("/"));
    const scene = Object.assign(new THREE.Scene(), { environment }).add(model.scene), clip = model.animations[0];
    const time = clip ? 0.37 * clip.duration : 0;
    if (clip) new THREE.AnimationMixer(model.scene).clipAction(clip).play().getMixer().update(time);
    scene.updateMatrixWorld();
    scene.traverse(node => { node.frustumCulled = false; });
    const { center, radius } = new THREE.Box3().setFromObject(scene, true).getBoundingSphere(new THREE.Sphere());
    const camera = new THREE.PerspectiveCamera(45, 1, radius / 2, radius * 5);
    camera.position.set(0.5, 0.35, 0.8).setLength(2.4 * radius).add(center);
    camera.lookAt(center);
    renderer.render(scene, camera);
    const picture = await new Promise(done => renderer.domElement.toBlob(done));
    await fetch("/picture", { method: "POST", body: picture });
    facts = { time, radius, view: [...camera.position.toArray(), ...center.toArray()] };
  } catch (error) {
    facts = { error: String(error) };
  }
  await fetch("/facts", { method: "POST", body: JSON.stringify(facts) });
}
</script>"""

SKETCH = """
local model, sky = gfx.load_model("models/" .. %(path)s), gfx.load_cubemap("panorama.hdr")
if model:animations()[1] then model:pose(1, %(time)r) end
function draw()
  gfx.perspective(math.pi / 4, 1, %(radius)r / 2, %(radius)r * 5)
  gfx.look_at(%(view)s)
  gfx.environment(sky)
  gfx.draw(model)
end"""


@dataclass
class Result:
    name: str
    said: str
    difference: Optional[float] = None
    strip: Optional[Image.Image] = None


def panorama() -> NDArray[np.float64]:
    """A blue sky over brown ground, with a warm light and a cool one. Its middle is towards -z."""
    v, u = np.mgrid[0:1:256j, 0:1:512j]
    height = np.clip(0.5 + (0.5 - v) * 5, 0, 1)[..., None]
    light = np.array([0.25, 0.2, 0.15]) * (1 - height) + np.array([0.45, 0.55, 0.7]) * height
    for x, y, size, color in ((0.12, 0.25, 0.05, (9, 7.5, 5.5)), (0.7, 0.38, 0.04, (2, 3, 4.5))):
        light += np.exp(-(((u - x) ** 2 + (v - y) ** 2 / 4) / size ** 2) ** 2)[..., None] * color
    return light


def write_hdr(path: Path, light: NDArray[np.float64]) -> None:
    exponent = np.frexp(light.max(2))[1][..., None]
    rows = np.dstack([light * 2.0 ** (8 - exponent), exponent + 128]).astype(np.uint8)
    path.write_bytes(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n" % light.shape[:2] + rows.tobytes())


def draw_in_three(folder: Path, paths: list[str]) -> Iterator[dict]:
    """Gives the facts of each picture, which is then in three.png until the next is asked for."""
    posts: queue.Queue[tuple[str, bytes]] = queue.Queue()

    class Handler(SimpleHTTPRequestHandler):
        def do_POST(self) -> None:
            posts.put((self.path, self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_: object) -> None:
            pass

    (folder / "index.html").write_text(PAGE)
    (folder / "job.json").write_text(json.dumps({"side": SIDE, "paths": paths}))
    server = ThreadingHTTPServer(("127.0.0.1", 0), lambda *given: Handler(*given, directory=str(folder)))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    browser = subprocess.Popen(["chromium", "--headless", "--no-sandbox", "--use-angle=swiftshader",
                                "--enable-unsafe-swiftshader", "--disable-background-networking",
                                f"--user-data-dir={folder}/profile", f"http://127.0.0.1:{server.server_port}/"],
                               stderr=subprocess.DEVNULL)
    try:
        for _ in paths:
            kind, body = posts.get(timeout=PATIENCE)
            if kind == "/picture":
                (folder / "three.png").write_bytes(body)
                kind, body = posts.get(timeout=PATIENCE)
            yield json.loads(body)
    finally:
        browser.terminate()
        browser.wait()


def on_backdrop(path: Path) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    pixels = np.asarray(Image.open(path).convert("RGBA"), float)
    alpha = pixels[..., 3:] / 255
    return pixels[..., :3] * alpha + BACKDROP * (1 - alpha), alpha[..., 0] > 0


def compare(luster: Path, folder: Path, path: str, facts: dict) -> Result:
    if "error" in facts:
        return Result(path, f"three.js: {facts['error']}")
    quoted = '"' + "".join(f"\\{byte:03}" for byte in path.encode()) + '"'
    (folder / "main.lua").write_text(SKETCH % {**facts, "path": quoted, "view": ", ".join(map(str, facts["view"]))})
    done = subprocess.run([luster, "render", "main.lua", "--size", f"{SIDE}x{SIDE}", "--transparent", "-o", "ours.png"],
                          cwd=folder, capture_output=True, text=True, timeout=PATIENCE)
    said = "; ".join(line.split(": ", 1)[-1] for line in done.stderr.splitlines())
    if done.returncode:
        return Result(path, said, 255)
    (ours, our_pixels), (theirs, their_pixels) = on_backdrop(folder / "ours.png"), on_backdrop(folder / "three.png")
    apart, covered = abs(ours - theirs), our_pixels | their_pixels
    strip = Image.fromarray(np.hstack([ours, theirs, np.minimum(4 * apart, 255)]).astype(np.uint8))
    return Result(path, said, apart[covered].mean() if covered.any() else 0, strip)


def write_sheets(results: list[Result], out: Path) -> None:
    drawn, each = [result for result in results if result.strip], SHEET_COLUMNS * SHEET_ROWS
    for first in range(0, len(drawn), each):
        sheet = Image.new("RGB", (SHEET_COLUMNS * 3 * SIDE, SHEET_ROWS * SIDE))
        for index, result in enumerate(drawn[first:first + each]):
            corner = (index % SHEET_COLUMNS * 3 * SIDE, index // SHEET_COLUMNS * SIDE)
            sheet.paste(result.strip, corner)
            ImageDraw.Draw(sheet).text(corner, f"{result.difference:.1f} {result.name!a}")
        sheet.save(out / f"sheet{first // each + 1}.png")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", type=Path)
    parser.add_argument("--three", type=Path, required=True, help="the folder of the npm package")
    parser.add_argument("--luster", type=Path, default=HERE.parent / "build/luster")
    parser.add_argument("-o", "--out", type=Path, required=True, help="the folder for the contact sheets")
    arguments = parser.parse_args()
    paths = sorted(str(path.relative_to(arguments.models)) for path in arguments.models.rglob("*")
                   if path.suffix.lower() in (".gltf", ".glb") and path.is_file())
    results = []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / "models").symlink_to(arguments.models.resolve())
        (folder / "three").symlink_to(arguments.three.resolve())
        write_hdr(folder / "panorama.hdr", panorama())
        write_hdr(folder / "turned.hdr", np.roll(panorama(), -128, 1))  # three.js has its middle towards +x
        for facts, path in zip(draw_in_three(folder, paths), paths):
            results.append(result := compare(arguments.luster.resolve(), folder, path, facts))
            print(f"{'-' if result.difference is None else round(result.difference, 1):>5} {path} {result.said}")
    arguments.out.mkdir(parents=True, exist_ok=True)
    write_sheets(results, arguments.out)
    differences = [result.difference for result in results if result.difference is not None]
    close = sum(difference <= MOST_DIFFERENCE for difference in differences)
    print(f"{close} of {len(differences)} are within {MOST_DIFFERENCE}; the median is {np.median(differences):.1f}")
    return 0 if differences and close >= LEAST_SHARE * len(differences) else 1


if __name__ == "__main__":
    sys.exit(main())
