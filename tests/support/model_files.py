"""Writes small models in each format, from the formats' own descriptions."""

import base64
import io
import json
import struct

from PIL import Image

# A square from (0, 0) to (2, 2), wound to face +z.
SQUARE = [(0, 0, 0), (2, 0, 0), (2, 2, 0), (0, 2, 0)]
SQUARE_FACES = [(0, 1, 2), (0, 2, 3)]
# Top left, top right, bottom left and bottom right.
QUARTERS = [(204, 51, 102), (51, 153, 102), (102, 51, 204), (153, 153, 51)]


def pack(code, rows, order="<"):
    return b"".join(struct.pack(order + code, *row) for row in rows)


def quarters_png(alpha=255):
    image = Image.new("RGBA", (2, 2))
    image.putdata([(*color, alpha) for color in QUARTERS])
    stream = io.BytesIO()
    image.resize((4, 4), Image.NEAREST).save(stream, "PNG")
    return stream.getvalue()


def data_uri(kind, contents):
    return f"data:{kind};base64,{base64.b64encode(contents).decode()}"


class Gltf:
    """The square, with glTF's texture coordinates (v runs down), as a document for a test to alter."""

    def __init__(self):
        self.buffer = b""
        self.document = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
                         "bufferViews": [], "accessors": []}
        self.primitive = {"indices": self.add("SCALAR", pack("3I", SQUARE_FACES), 6, 5125),
                          "attributes": {"POSITION": self.add("VEC3", pack("3f", SQUARE), 4),
                                         "TEXCOORD_0": self.add("VEC2", pack("2f", [(0, 1), (1, 1), (1, 0), (0, 0)]),
                                                                4)}}
        self.document["meshes"] = [{"primitives": [self.primitive]}]

    def view(self, contents):
        self.document["bufferViews"].append({"buffer": 0, "byteOffset": len(self.buffer), "byteLength": len(contents)})
        self.buffer += contents + bytes(-len(contents) % 4)
        return len(self.document["bufferViews"]) - 1

    def add(self, kind, contents, count, component=5126, **more):
        self.document["accessors"].append({"bufferView": self.view(contents), "type": kind, "count": count,
                                           "componentType": component, **more})
        return len(self.document["accessors"]) - 1

    def paint(self, surface, **material):
        self.document["materials"] = [{"pbrMetallicRoughness": surface, **material}]
        self.primitive["material"] = 0
        return self

    def texture(self, image, sampler=None, use=None, **material):
        self.document.update(images=[image], textures=[{"source": 0, "sampler": 0}], samplers=[sampler or {}])
        return self.paint({"baseColorTexture": {"index": 0, **(use or {})}}, **material)

    def text(self, buffer_name=None):
        uri = buffer_name or data_uri("application/octet-stream", self.buffer)
        return json.dumps({**self.document, "buffers": [{"byteLength": len(self.buffer), "uri": uri}]}).encode()

    def binary(self):
        text = json.dumps({**self.document, "buffers": [{"byteLength": len(self.buffer)}]}).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.buffer), b"BIN")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body) + len(self.buffer)) + body + self.buffer


def ply(points=SQUARE, faces=SQUARE_FACES, encoding="ascii", color=(204, 102, 51)):
    header = [f"ply\nformat {encoding} 1.0\ncomment a test\nelement vertex {len(points)}",
              *(f"property float {name}" for name in "xyz"),
              *(f"property uchar {name}" for name in ("red", "green", "blue")),
              *([f"element face {len(faces)}\nproperty list uchar int vertex_indices"] if faces else []),
              "end_header\n"]
    vertices, lists = [(*point, *color) for point in points], [(len(face), *face) for face in faces]
    if encoding == "ascii":
        return ("\n".join(header) + "".join(" ".join(map(str, row)) + "\n" for row in vertices + lists)).encode()
    order = ">" if "big" in encoding else "<"
    return ("\n".join(header).encode() + pack("3f3B", vertices, order) +
            b"".join(pack(f"B{row[0]}i", [row], order) for row in lists))


def text_stl():
    facets = ("facet normal 0 0 0\nouter loop\n" + "".join("vertex %g %g %g\n" % SQUARE[i] for i in face) +
              "endloop\nendfacet\n" for face in SQUARE_FACES)
    return f"solid square\n{''.join(facets)}endsolid square\n".encode()


def binary_stl(points=SQUARE, faces=SQUARE_FACES):
    facets = (bytes(12) + pack("3f", [points[i] for i in face]) + bytes(2) for face in faces)
    return b"solid, as many binary files begin".ljust(80) + struct.pack("<I", len(faces)) + b"".join(facets)


def chunk(kind, *contents):
    return struct.pack("<HI", kind, 6 + sum(map(len, contents))) + b"".join(contents)


def three_ds(texture=None):
    """3DS has z up, so the square stands in the x-z plane."""
    material = chunk(0xAFFF, chunk(0xA000, b"paint\0"), chunk(0xA020, chunk(0x0011, bytes((204, 102, 51)))),
                     chunk(0xA200, chunk(0xA300, texture.encode() + b"\0")) if texture else b"")
    mesh = chunk(0x4100, chunk(0x4110, pack("H", [(4,)]), pack("3f", [(x, -z, y) for x, y, z in SQUARE])),
                 chunk(0x4140, pack("H", [(4,)]), pack("2f", [(0, 0), (1, 0), (1, 1), (0, 1)])),
                 chunk(0x4120, pack("H", [(2,)]), pack("4H", [(*face, 0) for face in SQUARE_FACES]),
                       chunk(0x4130, b"paint\0", pack("3H", [(2, 0, 1)]))))
    return chunk(0x4D4D, chunk(0x3D3D, material, chunk(0x4000, b"square\0", mesh)))


def srgb(linear):
    """The level of 255 that stands for some linear light."""
    return 255 * (12.92 * linear if linear <= 0.0031308 else 1.055 * min(linear, 1) ** (1 / 2.4) - 0.055)


def text_fbx():
    """The square in centimetres and orange. In one second it slides four metres to the left."""
    return b"""; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXVersion: 7400
}
GlobalSettings: {
  Properties70: {
    P: "UnitScaleFactor", "double", "Number", "", 1
  }
}
Objects: {
  Geometry: 1, "Geometry::square", "Mesh" {
    Vertices: *12 {
      a: 0,0,0,200,0,0,200,200,0,0,200,0
    }
    PolygonVertexIndex: *4 {
      a: 0,1,2,-4
    }
    LayerElementMaterial: 0 {
      MappingInformationType: "AllSame"
      ReferenceInformationType: "IndexToDirect"
      Materials: *1 {
        a: 0
      }
    }
    Layer: 0 {
      LayerElement: {
        Type: "LayerElementMaterial"
        TypedIndex: 0
      }
    }
  }
  Model: 2, "Model::square", "Mesh" {
    Properties70: {
      P: "Lcl Translation", "Lcl Translation", "", "A", 0, 0, 0
    }
  }
  Material: 3, "Material::paint", "" {
    ShadingModel: "phong"
    Properties70: {
      P: "DiffuseColor", "Color", "", "A", 1, 0.2159, 0
    }
  }
  AnimationStack: 4, "AnimStack::slide", "" {
  }
  AnimationLayer: 5, "AnimLayer::base", "" {
  }
  AnimationCurveNode: 6, "AnimCurveNode::T", "" {
  }
  AnimationCurve: 7, "AnimCurve::", "" {
    KeyTime: *2 {
      a: 0,46186158000
    }
    KeyValueFloat: *2 {
      a: 0,-400
    }
  }
}
Connections: {
  C: "OO",2,0
  C: "OO",1,2
  C: "OO",3,2
  C: "OO",5,4
  C: "OO",6,5
  C: "OP",6,2, "Lcl Translation"
  C: "OP",7,6, "d|X"
}
"""


def floats(model, kind, rows):
    return model.add(kind, pack(f"{len(rows[0])}f", rows), len(rows))


def animate(model, path, times, values, interpolation="LINEAR", node=0, name=None):
    sampler = {"input": floats(model, "SCALAR", [(time,) for time in times]), "interpolation": interpolation,
               "output": floats(model, {1: "SCALAR", 3: "VEC3", 4: "VEC4"}[len(values[0])], values)}
    model.document.setdefault("animations", []).append(
        {"samplers": [sampler], "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
         **({"name": name} if name else {})})
    return model
