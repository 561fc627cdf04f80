"""Random sequences of C calls. Pointers are null or as good as is said; all else may be wild."""

from collections import defaultdict

import numpy as np
from c_values import USUAL
from header import FUNCTIONS, Slot, array_of, doubles, ffi, is_opaque, lib, noun, pointer_to, show
from watch import TEXTS

CALLS = 400
# A heap of bodies inside each other is slow to solve, and tells nothing new.
MOST_CONTACTS = 120
FILL, FENCE = b"\xa5", 64
WORLD = ffi.typeof("gault_world")
# The triaxial cell takes minutes, and has no world.
LEFT_OUT = {"soil_def_test"}
LOG = ffi.callback("gault_log_callback", lambda _, __, text: ffi.string(text).decode() and None)
FILE = ffi.callback("gault_file_callback", lambda *_: None)


def weight(name):
    if name.startswith(("world_create", "scene_load")) or name.endswith("_destroy"):
        return 0.2
    if name.endswith("_default"):
        return 0.3
    is_change = any(it.type.cname == "gault_world *" and not it.is_const for it in FUNCTIONS[name])
    return 3 if is_change else 1


def as_slots(kind):
    return [Slot(name, field.type) for name, field in kind.fields]


class Site:
    """What the fuzzer knows of one world."""

    def __init__(self, world):
        self.world, self.saved, self.step = world, None, 0.01
        self.ids, self.names = defaultdict(list), defaultdict(list)

    def save(self):
        size = ffi.new("size_t *")
        room = ffi.new("char[]", len(self.saved or b"") + 4096)
        while status := lib.gault_world_save(self.world, room, len(room), size):
            assert status == lib.GAULT_ERROR_BUFFER_TOO_SMALL, status
            room = ffi.new("char[]", size[0])
        return ffi.buffer(room, size[0])[:]


class Result:
    """Room for a call to write in, and a fence behind it."""

    def __init__(self, kind, count, size):
        self.kind, self.count, self.size = kind, count, size
        self.bytes = bytearray(FILL * (count * size + FENCE))
        self.pointer = ffi.cast(pointer_to(kind), ffi.from_buffer(self.bytes))

    def check(self, name, may_be_nan):
        assert self.bytes[-FENCE:] == FILL * FENCE, f"it wrote past {name}"
        places = [at for at in doubles(self.kind) if at < self.size // 8]
        if places and self.size % 8 == 0 and not may_be_nan:
            table = np.frombuffer(self.bytes, count=self.count * self.size // 8)
            bad = np.argwhere(~np.isfinite(table.reshape(self.count, self.size // 8)[:, places]))
            assert not len(bad), f"{name} is not finite at [item, double] {bad[0]}"


class Case:
    def __init__(self, dice):
        self.dice, self.handles, self.sites = dice, defaultdict(list), {}
        self.site, self.states, self.seen = Site(ffi.NULL), [], [0]
        self.parameters = []

    # What the usual values draw on.

    def id(self, kind):
        known = self.site.ids[kind]
        # The newest are the likeliest, so that calls build on each other.
        bits = self.dice.choice(known[-self.dice.choice([2, 8, len(known)]) :] or [[0]])
        if self.dice.is_wild():
            bits = [self.dice.choice([0, self.dice.choice(self.seen), self.dice.getrandbits(64)])]
        return bits

    def area(self):
        return self.made["region"].columns * self.made["region"].rows

    def near_input(self):
        state = ffi.new("gault_body_state *")
        if lib.gault_body_get_input(self.site.world, self.made["body"], state):
            return {}
        fields = {key: list(value.values()) for key, value in show(state[0]).items()}
        return fields | {"velocity": [1, 0, self.dice.uniform(-1, 0.3)]}

    def library_soil(self, name):
        soil = ffi.new("gault_soil_def *")
        lib.gault_soil_def_library(name.encode(), soil, ffi.sizeof(soil[0]))
        return show(soil[0])

    # From usual values to arguments, any of which may turn wild on the way.

    def usual(self, owner, slot, otherwise):
        kind = slot.type.item if slot.type.kind == "pointer" else slot.type
        if "_find_" in owner and slot.name == "name":
            return self.dice.choice(self.site.names[owner.rsplit("_")[-1]] or ["none"])
        keys = [f"{owner}.{slot.name}", slot.name]
        if owner in FUNCTIONS and noun(kind) in ("vec2", "body_state"):
            keys = [noun(kind)]
        for key in keys:
            if key in USUAL:
                return USUAL[key](self)
        if noun(slot.type).endswith("_id"):
            return self.id(noun(kind))
        return USUAL[noun(kind)](self) if otherwise is ... and noun(kind) in USUAL else otherwise

    def convert(self, name, kind, value):
        dice = self.dice
        if kind.kind == "struct":
            return self.struct(kind, value)
        if kind.kind == "array":
            return [self.convert(name, kind.item, it) for it in value]
        if kind.kind == "pointer":
            if value is None or dice.is_wild(1 / 8):
                return ffi.NULL
            if is_opaque(kind.item):
                return value
            if kind.item.cname == "char":
                text = dice.choice(TEXTS) if dice.is_wild() or value is ... else value.encode()
                return self.keep(ffi.new("char[]", text))
            return self.keep(ffi.new(kind, self.convert(name, kind.item, value)))
        if kind.cname == "double":
            value = dice.uniform(0, 1) if value is ... else value
            return dice.number(name, value, self.is_costly)
        value = 1 if value is ... else value
        if dice.is_wild():
            value = dice.wild_integer(name, value, 8 * ffi.sizeof(kind))
        return int(ffi.cast(kind, value))

    def struct(self, kind, value):
        made, name = self.keep(ffi.new(pointer_to(kind))), noun(kind)
        if name.endswith("_id"):
            made[0] = value
            return made[0]
        value = {} if value is ... else value
        if isinstance(value, list):
            value = dict(zip((name for name, _ in kind.fields), value, strict=True))
        if name.endswith("_def"):
            getattr(lib, f"gault_{name}_default")(made, ffi.sizeof(kind))
        fields = self.fill(name, as_slots(kind), value, made[0])
        if name == "height_grid_def" and fields["columns"] * fields["rows"] > 9:
            fields["values"] = ffi.NULL
        made[0] = fields
        if self.dice.echo:
            self.dice.begin(f"    {name} {show(made[0])}")
        return made[0]

    def keep(self, memory):
        self.kept.append(memory)
        return memory

    def struct_size(self, whole):
        short = self.dice.randrange(0, whole, 8)
        return self.dice.choice([short, short, 4, whole + 8]) if self.dice.is_wild() else whole

    def fill(self, owner, slots, given, defaults=None):
        """The arguments of a function, or the fields of a struct that has `defaults`."""
        made, names = {}, [slot.name for slot in slots]
        if defaults is None:
            self.made = made
        for at, slot in enumerate(slots):
            name, kind = slot.name, slot.type
            if name in made:
                continue
            if name == "struct_size":
                made[name] = self.struct_size(defaults.struct_size)
                continue
            is_pointer = kind.kind == "pointer"
            # An array's length is the next number, past any other arrays that share it.
            after = next((it for it in slots[at + 1 :] if it.type.kind != "pointer"), slot)
            is_length = after.type.cname == "size_t" and after.name.endswith("count")
            length = after.name if is_length and is_pointer and kind.item.cname != "char" else None
            length = "size" if is_pointer and kind.item.cname == "void" else length
            if kind.kind == "function":
                made[name] = self.dice.choice([ffi.NULL, *[LOG if "log" in owner else FILE] * 3])
            elif name == "user":
                made[name] = ffi.NULL
            elif is_pointer and is_opaque(kind.item):
                handle = self.site.world if kind.item == WORLD else self.handle(kind.item)
                made[name] = ffi.NULL if self.dice.is_wild(1 / 8) else handle
            elif is_pointer and not slot.is_const and owner != "soil_def_match_particles":
                self.result(slot, names[at + 1 :], made)
            else:
                default = ... if defaults is None else show(getattr(defaults, name))
                value = given[name] if name in given else self.usual(owner, slot, default)
                if defaults is not None and name != "values" and names[at + 1 : at + 2] != [length]:
                    length = None
                if length or (owner, name) == ("height_grid_def", "values"):
                    self.array(slot, [] if value in (None, ...) else value, length, made)
                else:
                    made[name] = self.convert(name, kind, value)
        return made

    def handle(self, kind):
        return self.dice.choice(self.handles[noun(kind)] or [ffi.NULL])

    def array(self, slot, values, length, made):
        dice, item = self.dice, slot.type.item
        if item.cname == "void":
            values = bytearray(values)
            if values and dice.is_wild():
                values[dice.randrange(len(values))] ^= 1
            items = self.keep(ffi.from_buffer(values))
        else:
            # Fewer of a long array's items are wild, or none would ever pass.
            wildness, dice.wildness = dice.wildness, dice.wildness / max(1, len(values) / 3)
            items = [self.convert(slot.name, item, it) for it in values]
            items, dice.wildness = self.keep(ffi.new(array_of(item), items)), wildness
        made[slot.name] = ffi.NULL if dice.is_wild(1 / 8) else items
        if length:
            count = len(values) // (3 if slot.name == "triangles" else 1)
            count = dice.randint(0, count) if dice.is_wild() else count
            made[length] = min(made.get(length, count), count)

    def result(self, slot, later, made):
        kind, count = slot.type.item, 1
        kind = ffi.typeof("char") if kind.cname == "void" else kind
        size = ffi.sizeof(kind)
        if later[:1] in (["size"], ["item_size"]):
            size = made[later[0]] = self.struct_size(size)
        if "capacity" in later[:2] and "capacity" not in made:
            fitting = self.area() if "region" in made and "count" not in later else 4096
            count = self.dice.choice([min(fitting, 4096)] * 4 + [0, 1, 7])
            made["capacity"] = count = count << 9 if slot.name == "state" else count
        elif isinstance(made.get("count"), int):
            count = made["count"]
        result = self.results[slot.name] = Result(kind, count, size)
        is_null = self.dice.is_wild(1 / 8) or count == 0
        made[slot.name] = ffi.NULL if is_null else result.pointer

    # Calling, and judging what comes of it.

    def call(self, name, /, **given):
        """Whether it was accepted."""
        self.kept, self.results, site = [], {}, self.site
        # A bed or a rock that is large but allowed takes long to make.
        self.is_costly = name in ("world_add_bed", "world_add_rock")
        site.names["parameter"] = self.parameters
        site.names["signal"] = [f"{it}.position[1]" for it in site.names["body"]]
        made = self.fill(name, FUNCTIONS[name], given)
        if site.world and site.saved is None:
            site.saved = site.save()
        self.dice.begin(
            f"{name} { ({key: show(it) for key, it in made.items() if key != 'state'}) }"[:2000]
        )
        status = getattr(lib, f"gault_{name}")(*(made[slot.name] for slot in FUNCTIONS[name]))
        why = ffi.string(lib.gault_last_error()).decode() if status else ""
        if status and self.dice.echo:
            self.dice.begin(f"  refused: {why}")
        assert status != lib.GAULT_ERROR_PANIC, why
        assert bool(why) == bool(status), "it gave no reason"
        self.dice.tally[name, status == 0] += 1
        for key, result in self.results.items():
            result.check(key, not np.isfinite(made.get("missing", 0.0)))
        changes = any(it.name == "world" and not it.is_const for it in FUNCTIONS[name][:1])
        for world in filter(None, made.get("worlds") or []):
            self.sites[world].saved = None
        if status == 0:
            self.note(name, made, changes)
        elif status == lib.GAULT_ERROR_DIVERGED:
            site.saved = None
        elif changes and site.world:
            assert site.save() == site.saved, f"the world changed, though: {why}"
        if name.startswith("world_step") and site.world:
            self.check_signals()
        return status == 0

    def note(self, name, made, changes):
        site = self.site
        if name.endswith("_destroy"):
            kind, handle = name.removesuffix("_destroy"), next(iter(made.values()))
            self.handles[kind] = [it for it in self.handles[kind] if it != handle]
            if handle and kind == "world":
                self.enter(self.handle(WORLD))
            return
        for result in self.results.values():
            if result.kind.kind == "pointer":
                self.adopt(noun(result.kind.item), result.pointer[0])
        if name == "world_save" and made["state"]:
            self.states.append(bytes(self.results["state"].bytes[: made["count"][0]]))
        if name.startswith("world_add_") and "name" in made:
            kinds = {name.removeprefix("world_add_"), noun(FUNCTIONS[name][-1].type.item)[:-3]}
            for kind in sorted(kinds):
                site.names[kind].append(ffi.string(made["name"]).decode())
        if changes:
            site.saved = None
            if any(word in name for word in ("_add_", "_remove_", "_restore", "_set_")):
                self.survey()

    def adopt(self, kind, handle):
        self.handles[kind].append(handle)
        if kind == "world":
            self.sites[handle] = Site(handle)
            self.enter(handle)
        elif kind == "scene":
            listed = self.listed("scene_list_parameters", handle)
            self.parameters = [ffi.string(it.name).decode() for it in listed]

    def enter(self, world):
        self.site = self.sites[world] if world else Site(ffi.NULL)
        if world:
            self.survey()

    def listed(self, name, handle):
        kind, count = FUNCTIONS[name][1].type.item, ffi.new("size_t *")
        sizes = [ffi.sizeof(kind)] * (FUNCTIONS[name][2].name == "item_size")
        function = getattr(lib, f"gault_{name}")
        assert function(handle, ffi.NULL, *sizes, 0, count) == 0
        items = self.keep(ffi.new(array_of(kind), count[0]))
        assert function(handle, items, *sizes, len(items), count) == 0
        return items

    def survey(self):
        site, settings = self.site, ffi.new("gault_simulation_def *")
        for name in (it for it in FUNCTIONS if it.startswith("world_list_")):
            kind, ids = noun(FUNCTIONS[name][1].type.item), self.listed(name, site.world)
            site.ids[kind] = [
                [it.object, it.part] if kind == "signal_id" else [it.bits] for it in ids
            ]
            self.seen += [it[0] for it in site.ids[kind][-1:]]
        lib.gault_world_get_def(site.world, settings, ffi.sizeof(settings[0]))
        site.step = settings.step

    # What single calls would seldom put together.

    def start(self):
        if self.dice.random() < 0.5 and self.call("scene_load"):
            self.call("world_create_from_scene")
        elif self.call("world_create"):
            self.call("world_add_soil")
            self.call(self.dice.choice(["world_add_terrain"] * 4 + ["world_add_solid"]))

    def add_body(self, shape, **fields):
        """Its id, or a null one."""
        shape = {"position": [0, 0, 0], "rotation_deg": [0, 0, 0]} | shape
        plain = {"motion": 0, "mass": 50.0, "input": 0, "delay": 0, "load_inputs": 0, "path": []}
        fields = plain | {"rotation_deg": [0, 0, 0], "shapes": [shape]} | fields
        is_added = self.call("world_add_body", **{"def": fields})
        return [self.made["body"].bits] if is_added else [0]

    def dig(self):
        plate = {"kind": 0, "size": [0.02, 0.8, 0.5]}
        body = self.add_body(
            plate, motion=3, mass=self.dice.choice([-1.0, 300.0]), inertia=None, center_of_mass=None
        )
        self.call("body_set_tool", body=body)
        self.push(body)

    def roll(self):
        body = self.add_body({"kind": 3}, motion=self.dice.choice([0, 3]))
        self.call("body_set_wheel", body=body)
        self.push(body)

    def push(self, body):
        for _ in range(4):
            if not self.is_crowded():
                self.call("body_drive", body=body)
                self.call("world_step")

    def bond(self):
        cube = {"kind": 0, "size": [0.4] * 3}
        y = self.dice.uniform(-2, 2)
        first, second = (self.add_body(cube, position=[0, y, z]) for z in (0.2, 0.6))
        self.call("world_add_bond", first=first, second=second)

    def track(self):
        y, z = self.dice.uniform(-2, 2), self.dice.choice([0.35, 2.0])
        frame, wheels = self.add_body({"kind": 0, "size": [1, 0.1, 0.1]}, position=[0, y, z]), []
        for x in (-0.6, 0.6):
            wheels.append(self.add_body({"kind": 3, "radius": 0.3}, position=[x, y, z]))
            hinge = {"type": 0, "anchor": [x, y, z], "axis": [0, 1, 0], "limits": None}
            self.call("world_add_joint", first=frame, second=wheels[-1], **{"def": hinge})
        self.call("world_add_track", **{"def": {"wheels": wheels, "sprockets": wheels[:1]}})

    def power(self):
        for kind in ("shaft", "shaft", "shaft", "line", "line", "line", "tank"):
            self.call(f"world_add_{kind}")
        body, slide = (
            self.add_body({"kind": 1}),
            {"type": 1, "axis": [0, 0, 1], "limits": [-0.5, 0.5]},
        )
        self.call("world_add_joint", first=body, second=[0], **{"def": slide})
        joint = (self.site.names["joint"] or ["none"])[-1]
        self.call("world_add_cylinder", **{"def": {"joint": joint}})

    def step(self):
        """And reads all that a host would draw."""
        if self.is_crowded():
            return
        if self.dice.random() < 0.5:
            self.call("world_follow_paths")
        self.call("world_step")
        wildness, self.dice.wildness = self.dice.wildness, 0.0
        self.call("world_read_bodies")
        self.call("world_read_particles")
        self.dice.wildness = wildness

    def check_signals(self):
        world, ids = self.site.world, ffi.new("gault_signal_id[]", self.site.ids["signal_id"])
        values, info = np.zeros(len(ids)), ffi.new("gault_signal_info *")
        self.dice.begin("every signal is read")
        status = lib.gault_world_read_signals(
            world, ids, ffi.from_buffer("double[]", values), len(ids)
        )
        assert status == 0, ffi.string(lib.gault_last_error())
        for at in np.flatnonzero(~np.isfinite(values)):
            lib.gault_signal_get_info(world, ids[int(at)], info, ffi.sizeof(info[0]))
            raise AssertionError(f"{ffi.string(info.name)} is {values[at]}")

    def is_crowded(self):
        counts = ffi.new("gault_statistics *")
        lib.gault_world_get_statistics(self.site.world, counts, ffi.sizeof(counts[0]))
        return counts.contacts > MOST_CONTACTS

    def twin(self):
        """A world made from a saved state goes on as the first does."""
        site, made = self.site, ffi.new("gault_world **")
        if site.world:
            self.dice.begin("a twin's step")
            state = site.save()
            status = lib.gault_world_create_from_state(state, len(state), made)
            assert status == 0, ffi.string(lib.gault_last_error())
            statuses = {lib.gault_world_step(it, site.step) for it in (site.world, made[0])}
            assert lib.GAULT_ERROR_PANIC not in statuses, ffi.string(lib.gault_last_error())
            site.saved = site.save()
            assert len(statuses) == 1, statuses
            assert statuses != {0} or Site(made[0]).save() == site.saved, "the twin differs"
            lib.gault_world_destroy(made[0])


class CCalls:
    functions = tuple(name for name in FUNCTIONS if name not in LEFT_OUT)

    def __init__(self, _):
        self.weights = [weight(name) for name in self.functions]

    def run(self, dice):
        case, wildness = Case(dice), dice.choice([0.02, 0.06, 0.2])
        moves = [case.dig, case.roll, case.bond, case.track, case.power]
        for _ in range(CALLS):
            if not dice.has_time():
                break
            dice.wildness, roll = dice.choice([0.0, wildness]), dice.random()
            if not case.site.world:
                case.start()
            elif case.is_crowded():
                case.call("world_destroy")
            elif roll < 0.01:
                case.enter(case.handle(WORLD))
            elif roll < 0.035:
                dice.choice(moves)()
            elif roll < 0.07:
                case.twin()
            elif roll < 0.14:
                case.step()
            else:
                name = dice.choices(self.functions, self.weights)[0]
                # A wild value that is accepted does its harm in a step.
                if case.call(name) and dice.wildness and weight(name) > 1 and dice.random() < 0.5:
                    case.step()
