"""Random sequences of FMI 2 and FMI 3 calls, in any order and with any values."""

import ctypes
import math
import subprocess
import zipfile
from ctypes import byref, c_bool, c_char_p, c_double, c_int, c_size_t, c_uint, c_void_p
from pathlib import Path
from xml.etree import ElementTree

from watch import BUILT, ROOT, TEXTS

SCENES = [
    *(f"tests/python/{name}.toml" for name in ["strip", "lane", "dozer"]),
    *["tests/formats/scene-1.toml", "scenes/machines/truck.toml"],
    *["tests/fuzz/calls/inputs.toml"] * 3,
]
CALLS = 300
OK, WARNING, DISCARD, ERROR = range(4)
# ctypes has no variadic callbacks. On Linux, a pointer after the format arrives as a fixed one.
LOGGERS = {
    2: ctypes.CFUNCTYPE(None, c_void_p, c_char_p, c_int, c_char_p, c_char_p, c_char_p),
    3: ctypes.CFUNCTYPE(None, c_void_p, c_int, c_char_p, c_char_p),
}
# FMI 3's names for those of FMI 2.
RENAMED = {"Real": "Float64", "Integer": "Int32", "FMUstate": "FMUState", "DeSer": "Deser"}
TYPES = {"Real": c_double, "Integer": c_int}


class Variable:
    def __init__(self, element):
        typed = element[0] if element.tag == "ScalarVariable" else element
        self.name, self.causality = element.get("name"), element.get("causality")
        self.reference, self.start = (
            int(element.get("valueReference")),
            float(typed.get("start", 0)),
        )
        self.kind = "Real" if typed.tag in ("Real", "Float64") else "Integer"
        self.length = math.prod(int(it.get("start")) for it in element.findall("Dimension"))


class Fmu:
    def __init__(self, scene, version, folder):
        packed = folder.with_suffix(".fmu")
        command = [BUILT / "gault", "fmu", ROOT / scene, "-o", packed, f"--fmi={version}"]
        subprocess.run(command, check=True, capture_output=True)
        with zipfile.ZipFile(packed) as archive:
            archive.extractall(folder)
        model = ElementTree.parse(folder / "modelDescription.xml").getroot()
        self.version, self.resources = version, folder / "resources"
        self.token = (model.get("guid") or model.get("instantiationToken")).encode()
        self.step = float(model.find("DefaultExperiment").get("stepSize"))
        self.variables = [Variable(it) for it in model.find("ModelVariables")]
        self.library = next(folder.glob("binaries/*/*"))


class Instance:
    def __init__(self, fmu, dice, states):
        self.fmu, self.dice, self.version, self.states = fmu, dice, fmu.version, states
        self.library, self.log = ctypes.CDLL(fmu.library), []
        self.logger = LOGGERS[fmu.version](lambda *given: self.log.append(given[-1].decode()))
        self.handles, self.time, self.saved = [], 0.0, None
        self.component = self.instantiate()

    def function(self, name):
        for old, new in RENAMED.items() if self.version == 3 else []:
            name = name.replace(old, new)
        return getattr(self.library, f"fmi{self.version}{name}")

    def text(self, usual):
        return self.dice.choice([None, *TEXTS]) if self.dice.is_wild() else usual

    def maybe(self, pointer):
        return None if self.dice.is_wild(1 / 4) else pointer

    def instantiate(self):
        name, token, resources = self.text(b"fuzzed"), self.text(self.fmu.token), self.fmu.resources
        if self.version == 2:
            callbacks = (c_void_p * 5)(ctypes.cast(self.logger, c_void_p))
            kind, place = int(not self.dice.is_wild()), self.text(resources.as_uri().encode())
            call, arguments = "Instantiate", [name, kind, token, place, callbacks, 0, 0]
        else:
            flags = [0, 1, self.dice.is_wild(), 1, None, c_size_t(0), None, self.logger, None]
            call, arguments = (
                "InstantiateCoSimulation",
                [name, token, self.text(bytes(resources)), *flags],
            )
        self.dice.begin(f"{call} {resources} {arguments}")
        function = self.function(call)
        function.restype = c_void_p
        component = c_void_p(function(*arguments))
        self.judge(function, OK if component else ERROR)
        return component

    def judge(self, function, status):
        self.dice.tally[function.__name__, status <= WARNING] += 1
        said, self.log[:] = "; ".join(self.log), []
        if said and self.dice.echo:
            self.dice.begin(f"  {said}")
        assert "a bug in" not in said, said
        assert status in (OK, DISCARD) or (status <= ERROR and said), f"{status} with no reason"
        return said

    def save(self):
        handle, size = c_void_p(), c_size_t()
        self.function("GetFMUstate")(self.component, byref(handle))
        self.function("SerializedFMUstateSize")(self.component, handle, byref(size))
        room = ctypes.create_string_buffer(size.value)
        assert self.function("SerializeFMUstate")(self.component, handle, room, size) == OK
        self.function("FreeFMUstate")(self.component, byref(handle))
        return room.raw

    def call(self, name, *arguments, shown=""):
        """Whether it was accepted."""
        function, before = self.function(name), self.saved or self.save()
        self.dice.begin(f"{function.__name__} {shown or arguments}")
        if self.dice.is_wild(1 / 20):
            return function(None, *arguments) <= WARNING
        status = function(self.component, *arguments)
        said, self.saved = self.judge(function, status), None
        if status > WARNING and "diverged" not in said:
            self.saved = self.save()
            assert self.saved == before, f"the instance changed, though: {said}"
        return status <= WARNING

    def choose(self, causality):
        """A type, some of its variables, and their references."""
        dice, kind = self.dice, self.dice.choice(["Real"] * 5 + ["Integer"])
        fitting = [it for it in self.fmu.variables if (it.causality, it.kind) == (causality, kind)]
        chosen = [
            dice.choice(self.fmu.variables if dice.is_wild() or not fitting else fitting)
            for _ in range(dice.choice([0, 1, 1, 1, 2, 5]))
        ]
        return kind, chosen

    def transfer(self, verb, kind, chosen, values):
        dice, references = self.dice, [it.reference for it in chosen]
        if references and dice.is_wild():
            references[0] = dice.choice([0, 1 << 20, (1 << 32) - 1])
        room = (TYPES[kind] * (len(values) + 1))(*values, 77)
        arguments = [
            self.maybe((c_uint * len(chosen))(*references)),
            c_size_t(len(chosen)),
            self.maybe(room),
        ]
        if self.version == 3:
            arguments.append(
                c_size_t(dice.randint(0, len(values)) if dice.is_wild() else len(values))
            )
        shown = (references[:9], [it.name for it in chosen[:9]], values[:9])
        is_accepted = self.call(verb + kind, *arguments, shown=shown)
        assert room[-1] == 77, "it wrote past the values"
        if verb == "Get":
            assert is_accepted or room[:-1] == values, "a refused call wrote values"
            assert all(map(math.isfinite, room)), f"a value is not finite: {room[:]}"

    def get(self):
        kind, chosen = self.choose(self.dice.choice(["input", "output", "parameter"]))
        self.transfer("Get", kind, chosen, [7] * sum(it.length for it in chosen))

    def set(self, causality="input"):
        dice, (kind, chosen), values = self.dice, self.choose(causality), []
        for it in chosen:
            if kind == "Integer":
                value = dice.choice(
                    [int(it.start), 0, 1, 2, 3, 4, 5][: 4 if it.name == "threads" else 7]
                )
                value = dice.wild_integer(it.name, value, 32) if dice.is_wild() else value
                values += [c_int(value).value] * it.length
            else:
                near = (
                    it.start + dice.gauss(0, 0.1)
                    if causality == "input"
                    else it.start * dice.uniform(0.5, 1.5)
                )
                values += [self.dice.number(it.name, near)] * it.length
        self.transfer("Set", kind, chosen, values)

    def tune(self):
        self.set("parameter")

    def enter(self):
        start = self.dice.number("start", self.dice.choice([0.0, 0.0, 0.3]))
        stop = c_double(self.dice.number("stop", start + 1))
        arguments = [
            1,
            c_double(self.dice.number("tolerance", 1e-4)),
            c_double(start),
            self.dice.randint(0, 1),
            stop,
        ]
        if self.call(
            "SetupExperiment" if self.version == 2 else "EnterInitializationMode", *arguments
        ):
            self.time = start
        if self.version == 2:
            self.call("EnterInitializationMode")

    def leave(self):
        self.call("ExitInitializationMode")

    def start(self):
        self.call("Reset")
        for move in self.dice.choices([self.tune, self.set, self.get], k=self.dice.randrange(4)):
            move()
        self.enter()
        self.leave()

    def step(self):
        duration = self.dice.number("duration", self.fmu.step * self.dice.choice([0.3, 1, 1, 2, 8]))
        arguments = [c_double(self.dice.number("time", self.time)), c_double(duration), 1]
        reached = c_double(self.time)
        if self.version == 3:
            arguments += [self.maybe(byref(it)) for it in (c_bool(), c_bool(), c_bool(), reached)]
        self.call("DoStep", *arguments)
        self.find_time()
        assert math.isfinite(reached.value)
        wildness, self.dice.wildness = self.dice.wildness, 0.0
        outputs = [it for it in self.fmu.variables if it.causality == "output"]
        self.transfer("Get", "Real", outputs, [7] * sum(it.length for it in outputs))
        self.dice.wildness = wildness

    def find_time(self):
        time, one = c_double(), c_size_t(1)
        if self.version == 2:
            self.function("GetRealStatus")(self.component, 2, byref(time))
        else:
            self.function("GetReal")(self.component, byref(c_uint(0)), one, byref(time), one)
        assert math.isfinite(time.value)
        self.time = time.value

    def ramp(self):
        _, chosen = self.choose("input")
        count, dice = len(chosen), self.dice
        references = (c_uint * count)(*(it.reference for it in chosen))
        orders = (c_int * count)(*(dice.randint(-1, 3) if dice.is_wild() else 1 for _ in chosen))
        rates = (c_double * count)(*(self.dice.number("rate", dice.gauss(0, 1)) for _ in chosen))
        if self.version == 2:
            arguments = [
                self.maybe(references),
                c_size_t(count),
                self.maybe(orders),
                self.maybe(rates),
            ]
            self.call(
                "SetRealInputDerivatives", *arguments, shown=([it.name for it in chosen], rates[:])
            )

    def handle(self):
        """Live or freed, or else null or made up."""
        if self.dice.is_wild() or not self.handles:
            return c_void_p(self.dice.choice([None, self.dice.getrandbits(47)]))
        return c_void_p(self.dice.choice(self.handles))

    def keep(self):
        handle = self.dice.choice([c_void_p(), self.handle()])
        if self.call("GetFMUstate", self.maybe(byref(handle))):
            self.handles.append(handle.value)

    def restore(self):
        self.call("SetFMUstate", self.handle())
        self.find_time()

    def free(self):
        self.call("FreeFMUstate", self.maybe(byref(self.handle())))

    def serialize(self):
        handle, size = self.handle(), c_size_t()
        self.call("SerializedFMUstateSize", handle, self.maybe(byref(size)))
        size = self.dice.randint(0, size.value) if self.dice.is_wild() else size.value
        room = ctypes.create_string_buffer(b"\xa5" * (size + 8), size + 8)
        if self.call("SerializeFMUstate", handle, self.maybe(room), c_size_t(size)):
            self.states.append(room.raw[:size])
        assert room.raw[size:] == b"\xa5" * 8, "it wrote past the buffer"

    def deserialize(self):
        state, handle = bytearray(self.dice.choice(self.states or [b"?"])), self.handle()
        if self.dice.is_wild():
            state[self.dice.randrange(len(state))] ^= 1 << self.dice.randrange(8)
        size = c_size_t(self.dice.randrange(len(state)) if self.dice.is_wild() else len(state))
        arguments = [self.maybe(bytes(state)), size, self.maybe(byref(handle))]
        if self.call("DeSerializeFMUstate", *arguments, shown=size):
            self.handles.append(handle.value)

    def rare(self):
        categories = (c_char_p * 1)(self.text(b"logStatusError"))
        absent = [
            byref(c_uint(1)),
            c_size_t(self.dice.randint(0, 1)),
            (c_char_p * 1)(b""),
            c_size_t(1),
        ]
        calls = [
            ("Terminate",),
            ("Reset",),
            ("SetDebugLogging", 1, c_size_t(1), self.maybe(categories)),
        ]
        calls += [
            (verb + kind, *absent) for verb in ("Get", "Set") for kind in ("Boolean", "String")
        ]
        calls += (
            [("CancelStep",)] if self.version == 2 else [("EnterEventMode",), ("EnterStepMode",)]
        )
        self.call(*self.dice.choice(calls))


MOVES = {"step": 25, "set": 25, "get": 8, "ramp": 6, "tune": 4, "start": 4, "enter": 1, "leave": 1}
MOVES |= {"keep": 3, "restore": 3, "free": 1, "serialize": 2, "deserialize": 2, "rare": 2}


class FmiCalls:
    functions = tuple(
        f"fmi{version}{name}"
        for version, real, state in [(2, "Real", "FMUstate"), (3, "Float64", "FMUState")]
        for name in [
            "DoStep",
            "Terminate",
            f"Get{real}",
            f"Set{real}",
            f"Set{state}",
            f"Serialize{state}",
        ]
    )

    def __init__(self, folder: Path):
        self.fmus = {
            (scene, version): Fmu(scene, version, folder / f"m{number}v{version}")
            for number, scene in enumerate(dict.fromkeys(SCENES))
            for version in (2, 3)
        }

    def run(self, dice):
        scene, wildness, states, instances = (
            dice.choice(SCENES),
            dice.choice([0.03, 0.1, 0.3]),
            [],
            [],
        )
        for _ in range(CALLS):
            if not dice.has_time():
                break
            dice.wildness = dice.choice([0.0, wildness])
            if not instances or dice.random() < 0.01:
                # Most are of one scene, so that states move between them.
                key = dice.choice([scene, scene, scene, dice.choice(SCENES)]), dice.choice([2, 3])
                if (made := Instance(self.fmus[key], dice, states)).component:
                    instances.append(made)
                    dice.choice([made.start, made.start, made.tune])()
            elif len(instances) > 2:
                gone = instances.pop(0)
                dice.begin("FreeInstance")
                gone.function("FreeInstance")(gone.component)
            else:
                move = dice.choices(list(MOVES), list(MOVES.values()))[0]
                getattr(dice.choice(instances), move)()
