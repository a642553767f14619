# Runs level.tscn in Godot 3 for STEPS steps. Prints each rigid body's name, mass, and centre of mass
# before and after. The scene is for Godot 4, so it is first put into Godot 3's words.
extends SceneTree

var level
var starts = {}
var steps = int(OS.get_environment("STEPS"))

func replaced(text, pattern, by):
	var regex = RegEx.new()
	regex.compile(pattern)
	return regex.sub(text, by, true)

func in_godot_3(text):
	text = replaced(text, 'id="\\w+_(\\d+)"', "id=$1")
	text = replaced(text, 'SubResource\\("\\w+_(\\d+)"\\)', "SubResource( $1 )")
	var lines = PoolStringArray()
	var radius = 0
	for line in text.replace("format=3", "format=2").replace("Packed", "Pool").split("\n"):
		var key = line.split(" = ")[0]
		var value = line.substr(key.length() + 3, line.length())
		if key == "radius": radius = float(value)
		if key == "height": line = "height = %f" % (float(value) - 2 * radius)
		if key == "size": line = "extents = " + var2str(str2var(value) / 2)
		if key == "lock_rotation": line = "mode = 2"
		if key == "center_of_mass": line = '__meta__ = { "center": %s }' % value
		lines.append(line)
	return lines.join("\n")

func _initialize():
	var file = File.new()
	file.open("res://level.tscn", File.READ)
	var text = in_godot_3(file.get_as_text())
	file.open("res://level3.tscn", File.WRITE)
	file.store_string(text)
	file.close()
	level = load("res://level3.tscn").instance()
	# In Godot 3 the centre of mass is the body's origin.
	for body in level.get_children():
		if not body is RigidBody2D: continue
		body.position += body.get_meta("center").rotated(body.rotation)
		for child in body.get_children(): child.position -= body.get_meta("center")
		starts[body] = body.position
	root.add_child(level)

func _iteration(_delta):
	steps -= 1
	if steps >= 0: return false
	for body in starts:
		print("@ %s %f %f %f %f %f" % [body.name, body.mass, starts[body].x, starts[body].y,
				body.position.x, body.position.y])
	quit()
