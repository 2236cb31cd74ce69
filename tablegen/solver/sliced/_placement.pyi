from tablegen.index.sectors import Sector
from tablegen.solver.workshop import Read, Workshop

def solve_placement(workshop: Workshop, sector: Sector, read: Read) -> memoryview: ...
