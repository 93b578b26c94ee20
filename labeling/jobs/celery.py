from celery import Celery

app = Celery("sowsight")
app.config_from_object("django.conf:settings", namespace="CELERY")


@app.task(name="sowsight.run_job")
def run_job(job_id: int) -> None:
    # Imported late: the operations that the runner needs also send this task.
    from labeling.jobs.runner import run_job

    run_job(job_id)
