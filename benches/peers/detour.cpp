// Drives one DetourCrowd for src/crowd/detour.rs. It answers each request with a line of numbers.
//
//   first:  width height radius speed neighbourhood, a row of # and . a line, count, x y an agent
//           -> each polygon of the mesh: its corner count, then each corner's number, x and y
//   g I X Y sends agent I to a place (no answer)
//   s DT    updates the crowd -> the nanoseconds that took, then each agent's x y

#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

namespace {

// Recast's cells to a tile. One cell is about a body's radius, by which the floor is shrunk.
constexpr int CELLS = 4;
constexpr int CORNERS = DT_VERTS_PER_POLYGON;
constexpr int HEADROOM = 2;

void require(bool ok, const char *step) {
    if (!ok) {
        std::fprintf(stderr, "detour: %s failed\n", step);
        std::exit(1);
    }
}

// The usual Recast pipeline, with watershed regions, which give its best polygons.
rcPolyMesh *read_mesh(int width, int height, float radius) {
    rcContext context(false);
    const float low[3] = {0, 0, 0}, high[3] = {float(width), 10, float(height)};
    rcHeightfield *field = rcAllocHeightfield();
    require(rcCreateHeightfield(&context, *field, width * CELLS, height * CELLS, low, high, 1.f / CELLS, 1), "heightfield");
    for (int y = 0; y < height; y++) {
        std::string row;
        require(std::cin >> row && int(row.size()) == width, "reading the map");
        for (int cell = 0; cell < width * CELLS * CELLS; cell++) {
            const int x = cell / CELLS;
            if (row[x / CELLS] == '.')
                require(rcAddSpan(&context, *field, x, y * CELLS + cell % CELLS, 0, 1, RC_WALKABLE_AREA, 1), "span");
        }
    }
    rcCompactHeightfield *floor = rcAllocCompactHeightfield();
    rcContourSet *contours = rcAllocContourSet();
    rcPolyMesh *mesh = rcAllocPolyMesh();
    require(rcBuildCompactHeightfield(&context, HEADROOM, 1, *field, *floor), "compacting");
    require(rcErodeWalkableArea(&context, int(std::lround(radius * CELLS)), *floor), "eroding");
    require(rcBuildDistanceField(&context, *floor), "distance field");
    require(rcBuildRegions(&context, *floor, 0, 0, 20 * 20), "regions");
    require(rcBuildContours(&context, *floor, 0.9f, 0, *contours), "contours");
    require(rcBuildPolyMesh(&context, *contours, CORNERS, *mesh), "polygons");
    return mesh;
}

void print_mesh(const rcPolyMesh &mesh) {
    for (int polygon = 0; polygon < mesh.npolys; polygon++) {
        const unsigned short *corners = mesh.polys + polygon * 2 * CORNERS;
        int count = 0;
        while (count < CORNERS && corners[count] != RC_MESH_NULL_IDX) count++;
        std::printf("%d ", count);
        for (int corner = 0; corner < count; corner++) {
            const unsigned short *vertex = mesh.verts + 3 * corners[corner];
            std::printf("%d %.2f %.2f ", corners[corner], vertex[0] * mesh.cs, vertex[2] * mesh.cs);
        }
    }
    std::puts("");
}

dtNavMesh *navigable(const rcPolyMesh &mesh, float radius) {
    const std::vector<unsigned short> flags(mesh.npolys, 1);
    dtNavMeshCreateParams params{};
    params.verts = mesh.verts;
    params.vertCount = mesh.nverts;
    params.polys = mesh.polys;
    params.polyCount = mesh.npolys;
    params.polyAreas = mesh.areas;
    params.polyFlags = flags.data();
    params.nvp = mesh.nvp;
    params.walkableHeight = HEADROOM;
    params.walkableRadius = radius;
    params.walkableClimb = 1;
    params.cs = mesh.cs;
    params.ch = mesh.ch;
    params.buildBvTree = true;
    rcVcopy(params.bmin, mesh.bmin);
    rcVcopy(params.bmax, mesh.bmax);
    unsigned char *data;
    int size;
    dtNavMesh *navigation = dtAllocNavMesh();
    require(dtCreateNavMeshData(&params, &data, &size), "mesh data");
    require(dtStatusSucceed(navigation->init(data, size, DT_TILE_FREE_DATA)), "mesh");
    return navigation;
}

// Reads a place, and gives the nearest point of the mesh and its polygon.
dtPolyRef read_place(const dtCrowd &crowd, float *nearest) {
    const float within[3] = {1, 2, 1};
    float place[3] = {0, 1, 0};
    dtPolyRef polygon = 0;
    require(bool(std::cin >> place[0] >> place[2]), "reading a place");
    crowd.getNavMeshQuery()->findNearestPoly(place, within, crowd.getFilter(0), &polygon, nearest);
    require(polygon != 0, "finding a place on the mesh");
    return polygon;
}

void step(dtCrowd &crowd, float seconds) {
    const auto start = std::chrono::steady_clock::now();
    crowd.update(seconds, nullptr);
    const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
    std::printf("%.0f", time.count());
    for (int agent = 0; agent < crowd.getAgentCount(); agent++)
        std::printf(" %.4f %.4f", crowd.getAgent(agent)->npos[0], crowd.getAgent(agent)->npos[2]);
    std::puts("");
}

}  // namespace

int main() {
    int width, height, count;
    // Separation alone: its sampled avoidance and its path optimisers would only add to its cost.
    dtCrowdAgentParams body{};
    body.updateFlags = DT_CROWD_SEPARATION;
    body.separationWeight = 1;
    body.height = HEADROOM;
    require(bool(std::cin >> width >> height >> body.radius >> body.maxSpeed >> body.collisionQueryRange), "reading");
    body.maxAcceleration = 8 * body.maxSpeed;
    const rcPolyMesh *mesh = read_mesh(width, height, body.radius);
    dtCrowd crowd;
    require(std::cin >> count && crowd.init(count, body.radius, navigable(*mesh, body.radius)), "crowd");
    float place[3];
    for (int agent = 0; agent < count; agent++) {
        read_place(crowd, place);
        require(crowd.addAgent(place, &body) == agent, "adding an agent");
    }
    print_mesh(*mesh);
    std::fflush(stdout);
    char request;
    for (double argument; std::cin >> request >> argument; std::fflush(stdout)) {
        if (request == 's') {
            step(crowd, float(argument));
        } else {
            const dtPolyRef polygon = read_place(crowd, place);
            require(crowd.requestMoveTarget(int(argument), polygon, place), "setting a goal");
        }
    }
}
