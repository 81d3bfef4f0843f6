# Draws the field that $FIELD describes, as one MultiMesh or as a node for each cube.
extends SceneTree

var field: Dictionary
var frame: int = 0
var began: int = 0


func place_of(cube: Array) -> Transform:
	var tilt: Array = field.tilt
	return Transform(Basis(Quat(tilt[0], tilt[1], tilt[2], tilt[3])), Vector3(cube[0], cube[1], 0))


func color_of(cube: Array) -> Color:
	return Color(cube[2], cube[3], cube[4])


func make_mesh(color: Color) -> CubeMesh:
	var material := SpatialMaterial.new()
	material.albedo_color = color
	material.roughness = 0.6
	material.params_diffuse_mode = SpatialMaterial.DIFFUSE_LAMBERT
	material.vertex_color_use_as_albedo = field.instanced
	var mesh := CubeMesh.new()
	mesh.size = Vector3.ONE
	mesh.material = material
	return mesh


func add_multimesh() -> void:
	var many := MultiMesh.new()
	many.transform_format = MultiMesh.TRANSFORM_3D
	many.color_format = MultiMesh.COLOR_FLOAT
	many.mesh = make_mesh(Color.white)
	many.instance_count = field.cubes.size()
	for i in many.instance_count:
		many.set_instance_transform(i, place_of(field.cubes[i]))
		many.set_instance_color(i, color_of(field.cubes[i]))
	var node := MultiMeshInstance.new()
	node.multimesh = many
	root.add_child(node)


func add_nodes() -> void:
	var meshes: Dictionary = {}
	for cube in field.cubes:
		var color: Color = color_of(cube)
		if not meshes.has(color):
			meshes[color] = make_mesh(color)
		var node := MeshInstance.new()
		node.mesh = meshes[color]
		node.transform = place_of(cube)
		root.add_child(node)


func _initialize() -> void:
	var file := File.new()
	file.open(OS.get_environment("FIELD"), File.READ)
	field = parse_json(file.get_as_text())
	if field.instanced:
		add_multimesh()
	else:
		add_nodes()
	var camera := Camera.new()
	camera.set_perspective(field.degrees, 1, 1000)
	camera.translation = Vector3(0, 0, field.distance)
	root.add_child(camera)
	root.add_child(DirectionalLight.new())


func _idle(_delta: float) -> bool:
	frame += 1
	if frame == int(field.warm_frames) + 1:
		began = OS.get_ticks_usec()
	if frame <= int(field.warm_frames + field.frames):
		return false
	print(field.result, (OS.get_ticks_usec() - began) / 1000.0 / field.frames)
	var picture: Image = root.get_texture().get_data()
	picture.flip_y()
	picture.save_png(field.screenshot)
	quit()
	return false
