#include <math.h>
#include <stdio.h>

typedef struct { double x, y, z, vx, vy, vz, mass; } Body;

static double energy(Body *bodies) {
    double e = 0;
    for (int i = 0; i < 5; i++) {
        Body *a = &bodies[i];
        e += 0.5 * a->mass * (a->vx * a->vx + a->vy * a->vy + a->vz * a->vz);
        for (int j = i + 1; j < 5; j++) {
            Body *b = &bodies[j];
            double dx = a->x - b->x, dy = a->y - b->y, dz = a->z - b->z;
            e -= a->mass * b->mass / sqrt(dx * dx + dy * dy + dz * dz);
        }
    }
    return e;
}

static void advance(Body *bodies, double dt) {
    for (int i = 0; i < 5; i++) {
        Body *a = &bodies[i];
        for (int j = i + 1; j < 5; j++) {
            Body *b = &bodies[j];
            double dx = a->x - b->x, dy = a->y - b->y, dz = a->z - b->z;
            double squared = dx * dx + dy * dy + dz * dz;
            double scale = dt / (squared * sqrt(squared));
            double pull_a = b->mass * scale, pull_b = a->mass * scale;
            a->vx -= dx * pull_a;
            a->vy -= dy * pull_a;
            a->vz -= dz * pull_a;
            b->vx += dx * pull_b;
            b->vy += dy * pull_b;
            b->vz += dz * pull_b;
        }
    }
    for (int i = 0; i < 5; i++) {
        Body *a = &bodies[i];
        a->x += dt * a->vx;
        a->y += dt * a->vy;
        a->z += dt * a->vz;
    }
}

int main(void) {
    Body bodies[] = {
        {0.0, 0.0, 0.0, 0.0, -0.003, 0.0, 39.5},
        {5.2, 0.0, 0.1, 0.0, 2.76, 0.0, 0.038},
        {0.0, 9.5, -0.4, -2.04, 0.0, 0.0, 0.011},
        {-19.2, 0.0, 0.2, 0.0, -1.43, 0.0, 0.0017},
        {0.0, -30.1, 0.9, 1.15, 0.0, 0.0, 0.002},
    };
    printf("%.9f\n", energy(bodies));
    for (int step = 1; step <= 4000000; step++) advance(bodies, 0.01);
    printf("%.9f\n", energy(bodies));
}
