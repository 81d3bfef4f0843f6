"""Makes the example's robot and its yard, and exports them to ../content.

    blender --background --python make.py

Blender's Z is up and its -Y is forward. The exporter turns those into Y and +Z.
"""

from collections.abc import Callable
from math import cos, pi, radians, sin
from pathlib import Path

import bpy
from bpy.types import Material, Object
from mathutils import Euler, Vector

Triple = tuple[float, float, float]
# For a phase from 0 to 1: each bone's turn in degrees about the world's axes, and the hips' lift.
Pose = Callable[[float], tuple[dict[str, Triple], float]]

CONTENT = Path(__file__).resolve().parent.parent / "content"
FRAMES_A_SECOND = 30
SIDES = (("L", 1), ("R", -1))


def paint(name: str, color: Triple, glow: float = 0) -> Material:
    material = bpy.data.materials.get(name) or bpy.data.materials.new(name)
    material.use_nodes = True
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (*color, 1)
    inputs["Emission"].default_value = (*(part * glow for part in color), 1)
    inputs["Roughness"].default_value = 0.6
    return material


def block(name: str, center: Triple, size: Triple, material: Material) -> Object:
    """A bevelled box whose origin is its middle."""
    bpy.ops.mesh.primitive_cube_add(size=1, location=center, scale=size)
    made = bpy.context.object
    made.name = made.data.name = name
    made.data.materials.append(material)
    made.data.uv_layers.remove(made.data.uv_layers[0])
    made.modifiers.new("Bevel", "BEVEL").width = min(0.2 * min(size), 0.06)
    bpy.ops.object.modifier_apply(modifier="Bevel")
    return made


def empty(name: str, place: Triple) -> Object:
    bpy.ops.object.empty_add(location=place)
    bpy.context.object.name = name
    return bpy.context.object


def join(name: str, pieces: list[Object]) -> Object:
    bpy.ops.object.select_all(action="DESELECT")
    for piece in pieces:
        piece.select_set(True)
    bpy.context.view_layer.objects.active = pieces[0]
    bpy.ops.object.join()
    bpy.ops.object.transform_apply()
    pieces[0].name = pieces[0].data.name = name
    return pieces[0]


def make_skeleton(name: str) -> Object:
    joints: list[tuple[str, str, Triple]] = [
        ("Hips", "", (0, 0, 0.72)),
        ("Chest", "Hips", (0, 0, 0.86)),
        ("Head", "Chest", (0, 0, 1.28)),
    ]
    for side, x in SIDES:
        joints += [
            (f"Arm.{side}", "Chest", (0.33 * x, 0, 1.2)),
            (f"Forearm.{side}", f"Arm.{side}", (0.33 * x, 0.01, 0.95)),
            (f"Hand.{side}", f"Forearm.{side}", (0.33 * x, 0, 0.72)),
            (f"Thigh.{side}", "Hips", (0.13 * x, 0, 0.68)),
            (f"Shin.{side}", f"Thigh.{side}", (0.13 * x, -0.01, 0.38)),
            (f"Foot.{side}", f"Shin.{side}", (0.13 * x, 0, 0.1)),
        ]
    bpy.ops.object.armature_add(enter_editmode=True, location=(0, 0, 0))
    rig = bpy.context.object
    rig.name = name
    bones = rig.data.edit_bones
    bones.remove(bones[0])
    for joint, parent, place in joints:
        bone = bones.new(joint)
        bone.head, bone.tail = place, Vector(place) + Vector((0, 0, 0.1))
        bone.parent = bones.get(parent)
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def limb(joint: str, center: Triple, size: Triple, material: Material) -> Object:
    made = block(joint, center, size, material)
    made.vertex_groups.new(name=joint).add(range(len(made.data.vertices)), 1, "REPLACE")
    return made


def make_robot(name: str, color: Triple) -> Object:
    rig = make_skeleton(name)
    shell, steel = paint(name, color), paint("Steel", (0.08, 0.09, 0.12))
    light = paint("Eye", (0.3, 0.9, 1), glow=1)
    body = [
        limb("Hips", (0, 0, 0.75), (0.38, 0.24, 0.18), steel),
        limb("Chest", (0, 0, 1.06), (0.5, 0.32, 0.42), shell),
        limb("Head", (0, 0, 1.48), (0.46, 0.38, 0.36), shell),
        limb("Head", (0, -0.18, 1.48), (0.36, 0.06, 0.22), steel),
    ]
    for side, x in SIDES:
        body += [
            limb(f"Arm.{side}", (0.33 * x, 0, 1.1), (0.13, 0.14, 0.3), steel),
            limb(f"Forearm.{side}", (0.33 * x, 0, 0.85), (0.15, 0.16, 0.24), shell),
            limb(f"Hand.{side}", (0.33 * x, 0, 0.67), (0.11, 0.13, 0.12), steel),
            limb(f"Thigh.{side}", (0.13 * x, 0, 0.53), (0.15, 0.16, 0.32), steel),
            limb(f"Shin.{side}", (0.13 * x, 0, 0.25), (0.18, 0.19, 0.28), shell),
            limb(f"Foot.{side}", (0.13 * x, -0.04, 0.05), (0.19, 0.3, 0.1), steel),
        ]
    eyes = join(
        "Eyes", [limb("Head", (0.09 * x, -0.21, 1.49), (0.07, 0.03, 0.11), light) for _, x in SIDES]
    )
    eyes.shape_key_add(name="Basis")
    for point in eyes.shape_key_add(name="Blink").data:
        point.co.z = 1.47 + 0.1 * (point.co.z - 1.49)
    aerial = [
        limb("Head", (0, 0, 1.73), (0.03, 0.03, 0.16), steel),
        limb("Head", (0, 0, 1.83), (0.08, 0.08, 0.08), light),
    ]
    for part in (join("Body", body), eyes, join("Aerial", aerial)):
        part.parent = rig
        part.modifiers.new("Armature", "ARMATURE").object = rig
    return rig


def stride(swing: float, lean: float, bend: float) -> Pose:
    def pose(phase: float) -> tuple[dict[str, Triple], float]:
        turns: dict[str, Triple] = {"Chest": (lean, 0, 0.15 * swing * sin(2 * pi * phase))}
        for side, x in SIDES:
            ahead, lifting = x * sin(2 * pi * phase), max(x * cos(2 * pi * phase), 0)
            turns[f"Thigh.{side}"] = (-swing * ahead - 0.4 * swing * lifting, 0, 0)
            turns[f"Shin.{side}"] = (1.7 * swing * lifting, 0, 0)
            turns[f"Arm.{side}"] = (swing * ahead, -6 * x, 0)
            turns[f"Forearm.{side}"] = (-bend, 0, 0)
        return turns, -0.0012 * swing * sin(2 * pi * phase) ** 2

    return pose


def idle(phase: float) -> tuple[dict[str, Triple], float]:
    breath = sin(2 * pi * phase)
    turns: dict[str, Triple] = {"Chest": (2 * breath, 0, 0), "Head": (-2 * breath, 0, 0)}
    for side, x in SIDES:
        turns |= {f"Arm.{side}": (0, -(6 + 2 * breath) * x, 0), f"Forearm.{side}": (-12, 0, 0)}
    return turns, 0


def jump(phase: float) -> tuple[dict[str, Triple], float]:
    height = 4 * phase * (1 - phase)
    turns: dict[str, Triple] = {}
    for side, x in SIDES:
        turns[f"Arm.{side}"] = (0, -130 * x * height, 0)
        turns[f"Thigh.{side}"] = (-50 * height, 0, 0)
        turns[f"Shin.{side}"] = (85 * height, 0, 0)
    return turns, 0.8 * height


def wave(phase: float) -> tuple[dict[str, Triple], float]:
    return {"Arm.R": (0, 120, 0), "Forearm.R": (0, 35 + 30 * sin(4 * pi * phase), 0)}, 0


def stash(animated: Object, name: str) -> None:
    """The exporter makes one clip of the tracks that have one name."""
    data = animated.animation_data
    track = data.nla_tracks.new()
    track.name = data.action.name = name
    track.strips.new(name, 0, data.action)
    data.action = None


def add_clip(rig: Object, name: str, frames: int, pose: Pose) -> None:
    for frame in range(frames + 1):
        turns, lift = pose(frame / frames)
        for bone in rig.pose.bones:
            rest = bone.bone.matrix_local.to_quaternion()
            turn = Euler([radians(angle) for angle in turns.get(bone.name, (0, 0, 0))])
            bone.rotation_quaternion = rest.inverted() @ turn.to_quaternion() @ rest
            bone.keyframe_insert("rotation_quaternion", frame=frame)
        rig.pose.bones["Hips"].location.y = lift
        rig.pose.bones["Hips"].keyframe_insert("location", frame=frame)
    stash(rig, name)


def make_hero() -> None:
    rig = make_robot("Robot", (0.9, 0.3, 0.05))
    add_clip(rig, "Idle", 60, idle)
    add_clip(rig, "Walk", 28, stride(26, 3, 15))
    add_clip(rig, "Run", 18, stride(48, 14, 75))
    add_clip(rig, "Jump", 20, jump)
    add_clip(rig, "Wave", 30, wave)


def make_windmill() -> None:
    block("Tower", (-3.5, 4, 1.5), (1.2, 1.2, 3), paint("Plaster", (0.8, 0.74, 0.62)))
    cloth = paint("Cloth", (0.6, 0.08, 0.06))
    sails = join(
        "Sails",
        [block("Sail", (0, 0, 0), size, cloth) for size in ((3.4, 0.08, 0.4), (0.4, 0.08, 3.4))],
    )
    sails.location = (-3.5, 3.3, 2.6)
    for quarter in range(5):
        sails.rotation_euler.y = quarter * pi / 2
        sails.keyframe_insert("rotation_euler", frame=quarter * FRAMES_A_SECOND)
    for key in sails.animation_data.action.fcurves[1].keyframe_points:
        key.interpolation = "LINEAR"
    stash(sails, "Turn")
    sails["animator.clip"] = "Turn"


def make_yard() -> None:
    block("Ground", (0, 0, -0.25), (14, 12, 0.5), paint("Grass", (0.16, 0.36, 0.1)))
    make_windmill()
    empty("Start", (0, -2, 0))
    for number in range(5):
        place = (4 * cos(number * 2 * pi / 5 + 0.2), 3 * sin(number * 2 * pi / 5 + 0.2) - 1, 0.9)
        coin = block(
            f"Coin{number}", place, (0.4, 0.1, 0.4), paint("Gold", (1, 0.7, 0.08), glow=0.3)
        )
        coin["Coin.worth"] = 5 if number == 0 else 1
    keeper = make_robot("Keeper", (0.1, 0.3, 0.8))
    add_clip(keeper, "Wave", 30, wave)
    keeper.location = (3, 3.5, 0)
    keeper["animator.clip"] = "Wave"
    bpy.ops.object.light_add(type="SUN", rotation=(radians(48), 0, radians(35)))
    bpy.context.object.data.energy = 3
    bpy.ops.object.camera_add(location=(0, -11.5, 6), rotation=(radians(66), 0, 0))
    bpy.context.object.data.lens = 32


def export(name: str, make: Callable[[], None]) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = FRAMES_A_SECOND
    make()
    bpy.ops.export_scene.gltf(
        filepath=str(CONTENT / name),
        export_extras=True,
        export_cameras=True,
        export_lights=True,
        export_morph_normal=False,
    )


export("robot.glb", make_hero)
export("yard.glb", make_yard)
