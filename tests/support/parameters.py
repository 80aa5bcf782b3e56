"""Lists and sets the parameters of a live run."""

FRAGMENT = "uniform float level; // = 0.2 [0, 1]\nvoid main() { gl_FragColor = vec4(level, 0.4, 0.6, 1.0); }\n"


def listed(session, field="value"):
    return {entry["name"]: entry[field] for entry in session.command("parameters")["parameters"]}


def started(live, main, *options):
    session = live(main, *options)
    session.step()
    assert session.errors() == []
    return session


def tune(session, *assignments):
    for assignment in assignments:
        session.command(f"set {assignment}")
    session.step()


def resave(session, name, contents):
    session.save(name, contents)
    session.step()


def shown(session):
    return session.picture().getpixel((9, 9))
