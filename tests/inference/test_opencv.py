import subprocess
import sys


def test_an_opencv_that_lacks_libgl_comes_with_its_remedy(tmp_path):
    (tmp_path / "cv2.py").write_text("raise ImportError('libGL.so.1: cannot open shared object file')")
    code = f"import sys; sys.path.insert(0, {str(tmp_path)!r}); import inference.ultralytics_setup"
    said = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr.splitlines()[
        -1
    ]
    assert "InputError: OpenCV cannot be loaded (libGL.so.1" in said
    assert "opencv-python-headless" in said
