#!/bin/sh
# A sweep as a Slurm job array. Submit it from this folder, which all the nodes must share:
#
#   sbatch --wait sweep.sbatch
#   shapekit report results
#
# If it is cancelled or runs out of time, submit it again, with any --array or --ntasks: it
# carries on.
#
#SBATCH --job-name=shapekit
#SBATCH --array=0-3
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=1
#SBATCH --time=10

# Each task of each job is a shard. Exit 1 means only that one of its runs did not pass, which
# must not end the other tasks.
srun --kill-on-bad-exit=0 --cpus-per-task="$SLURM_CPUS_PER_TASK" \
    shapekit batch launch.scene.yaml \
    --set bodies.ball.velocity.x=10:30:101 --set bodies.ball.mass=8:12:5 \
    --shard auto --jobs "$SLURM_CPUS_PER_TASK" --out results
